"""`hubkit tokenizer train`."""

from typing import Any

from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact, StrPath, check_destination, writing
from hubkit.core.manifest import Manifest, Measured
from hubkit.core.measures.training import TokenizerMeasures
from hubkit.core.progress import say
from hubkit.core.replacing import Replace, reusable
from hubkit.corpus.view import open_dataset
from hubkit.tokenizer import kinds
from hubkit.tokenizer.compare import measure_splitting
from hubkit.tokenizer.documents import sample_text, thinned
from hubkit.tokenizer.settings import TokenizerSettings

SAMPLE_BYTES_PER_TOKEN = 1000
DEFAULT_SAMPLE_RANGE = (4_000_000, 100_000_000)
# A trainer holds 100 bytes for each byte of distinct words, and unigram's 200. Without spaces, few words repeat.
MOST_DISTINCT_BYTES = {"byte-bpe": 12_000_000, "wordpiece": 12_000_000, "unigram": 4_000_000}


def train_tokenizer(dataset: Any, *, out: StrPath, replace: Replace = False, **options: Any) -> Artifact:
    """Learn a tokenizer from a dataset's train split. The options are those of `TokenizerSettings`."""
    settings = TokenizerSettings.parse(options)
    check_destination(out, "tokenizer")
    view = open_dataset(dataset)
    inputs, recorded = {"dataset": view.identity}, settings.model_dump(mode="json")
    if found := reusable(out, recorded, inputs, replace):
        return found
    least, most = DEFAULT_SAMPLE_RANGE
    budget = settings.sample or min(max(settings.vocab_size * SAMPLE_BYTES_PER_TOKEN, least), most)
    texts = sample_text(view, "train", budget, settings.seed)["text"]
    if not settings.sample and settings.kind in MOST_DISTINCT_BYTES:
        texts = thinned(texts, MOST_DISTINCT_BYTES[settings.kind])
    sample_bytes = int(texts.str.len_bytes().sum())
    say("Training a {kind} tokenizer on {bytes:.2f} MB of text.", settings.kind, sample_bytes / 1000000.0)
    tokenizer = kinds.learn(texts, settings)
    measures = TokenizerMeasures(
        kind=settings.kind,
        vocab_size=tokenizer.get_vocab_size(),
        sample_bytes=sample_bytes,
        **measure_splitting(tokenizer, view),
    )
    manifest = Manifest(
        kind="tokenizer",
        language=view.language,
        license=view.identity.license,
        settings=recorded,
        inputs=inputs,
        measured=Measured(tokenizer=measures),
    )
    with writing(out, "tokenizer") as draft:
        kinds.save(tokenizer, draft.path)
        write_card(draft.seal(manifest))
    return Artifact.open(out)
