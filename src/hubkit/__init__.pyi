# Written from the settings models by `python docs/write_stub.py`.
from collections.abc import Callable, Sequence
from hubkit.cards.catalog import Catalog
from hubkit.cards.findings import CardReport
from hubkit.cards.review import Review
from hubkit.community.estimate import Estimate
from hubkit.community.scaffold import Scaffold
from hubkit.community.state import Status
from hubkit.core.artifact import Artifact
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.measures.evaluation import EvaluationMeasures
from hubkit.corpus.report import DatasetReport
from hubkit.evaluation.compare import Comparison
from hubkit.hub.commit import Pushed
from hubkit.inference.embed import Embedded
from hubkit.inference.fill_mask import Filled
from hubkit.inference.generate import Generated
from hubkit.inference.predict import Labelled
from hubkit.inference.score import Scored
from hubkit.inference.scorer import Scorer
from hubkit.pipeline import RunResult
from hubkit.tasks.base import Prediction
from hubkit.tokenizer.compare import Splittings
from hubkit.training.run import Paused
from numpy import ndarray
from os import PathLike
from pathlib import Path
from typing import Any, Literal

__all__ = ['Artifact', 'CheckFailed', 'HubkitError', 'build_catalog', 'build_dataset', 'check_card', 'check_dataset', 'community_status', 'compare_models', 'compare_tokenizers', 'embed', 'evaluate', 'fill_mask', 'finetune', 'generate', 'init_community', 'label_dataset', 'plan_recipe', 'predict', 'push', 'review', 'run_demo', 'run_recipe', 'score', 'train', 'train_tokenizer', 'trim_vocabulary', 'update_card']

def build_catalog(
    sources: str | PathLike[str] | Sequence[str | PathLike[str]], *, out: str | PathLike[str],
    language: str | None = ..., title: str | None = ...,
) -> Catalog:
    """Write index.html in `out`. A source is a Hub organisation, a Hub id, an artifact, or a folder of artifacts."""

def build_dataset(
    sources: Any, *, out: str | PathLike[str], replace: bool = ..., text_column: str | None = ...,
    encoding: str | None = ..., text_rows: Literal['auto', 'file', 'paragraph', 'line'] = ...,
    speakers: Literal['auto', 'pseudonyms', 'keep'] = ..., subset: str | None = ..., max_download: str | float = ...,
    max_expansion: int = ..., label_column: str | None = ..., pair_column: str | None = ...,
    split_column: str | None = ..., group_column: str | None = ..., header: bool | None = ...,
    labels: Sequence[str] = ..., splits_from_names: bool | None = ..., language: str, license: str,
    task: Literal['classification', 'pairs', 'regression', 'tagging', 'qa', 'parallel'] | None = ...,
    variety: str | None = ..., variety_column: str | None = ..., domain: str | None = ..., credit: str | None = ...,
    clean: Literal['default', 'web', 'none'] = ...,
    skip_rule: str | PathLike[str] | Sequence[str | PathLike[str]] = ..., max_drop: float = ...,
    other_languages: Literal['report', 'drop'] = ..., duplicates: Literal['near', 'exact', 'keep'] = ...,
    similarity: float = ..., exclude: str | PathLike[str] | Sequence[str | PathLike[str]] = ..., redact: bool = ...,
    keep_column: str | PathLike[str] | Sequence[str | PathLike[str]] = ...,
    drop_column: str | PathLike[str] | Sequence[str | PathLike[str]] = ..., keep_folders: bool = ...,
    consent_column: str | None = ..., consent_answer: str | PathLike[str] | Sequence[str | PathLike[str]] = ...,
    license_column: str | None = ..., validation: float | None = ..., test: float | None = ...,
    extends: str | PathLike[str] | None = ..., workers: int | None = ..., cluster: str | None = ...,
) -> Artifact:
    """Build a dataset folder from a source or a list of them: paths, URLs, Hub ids, `Source`s, dicts or Datasets."""

def check_card(
    reference: str | PathLike[str], *, language: str = ..., kind: Literal['dataset', 'tokenizer', 'model'] | None = ...,
) -> CardReport:
    """Check a folder, a Hub id, or one Markdown file by itself. `ok` is false where a finding blocks a push."""

def check_dataset(
    dataset: Any, *, text_column: str | None = ..., encoding: str | None = ...,
    text_rows: Literal['auto', 'file', 'paragraph', 'line'] = ...,
    speakers: Literal['auto', 'pseudonyms', 'keep'] = ..., subset: str | None = ..., max_download: str | float = ...,
    max_expansion: int = ..., label_column: str | None = ..., pair_column: str | None = ...,
    split_column: str | None = ..., group_column: str | None = ..., header: bool | None = ...,
    labels: Sequence[str] = ..., splits_from_names: bool | None = ...,
    task: Literal['classification', 'pairs', 'regression', 'tagging', 'qa', 'parallel'] | None = ...,
    language: str | None = ..., against: Sequence[Any] = ...,
) -> DatasetReport:
    """Options: `against`, test sets to look for, and those that say how to read a dataset hubkit did not build."""

def community_status(
    folder: str | PathLike[str] = ...,
) -> list[Status]:
    ...

def compare_models(
    models: Sequence[str | PathLike[str]], *, data: Any = ..., split: str | None = ..., words: str | float = ...,
    characters: str | float = ..., samples: bool | None = ...,
    probe: str | PathLike[str] | Sequence[str | PathLike[str]] = ..., task: Any | Sequence[Any] = ...,
    suite_folder: str | PathLike[str] | None = ..., seeds: int | None = ..., epochs: int | None = ...,
    time: str | float | None = ..., steps: str | float | None = ..., train_rows: str | float | None = ...,
    test_rows: str | float | None = ..., untrained: bool = ..., language: str | None = ..., encoding: str | None = ...,
    lexicon: str | PathLike[str] | None = ..., honest_fills: int = ..., show_hurtful: bool = ...,
    positive_label: str | None = ..., gates: str | PathLike[str] | Sequence[str | PathLike[str]] | None = ...,
    beat_frequencies: bool = ...,
) -> Comparison:
    """It writes nothing. The loss a token is left out, since it depends on the tokenizer."""

def compare_tokenizers(
    tokenizers: str | PathLike[str] | Sequence[str | PathLike[str]], *, data: Any,
) -> Splittings:
    """How each tokenizer cuts the same held-out words: overall, by variety and on examples."""

def embed(
    model: str | PathLike[str], dataset: Any, *, out: str | PathLike[str] | None = ..., split: str | None = ...,
    text_column: str | None = ..., encoding: str | None = ..., pooling: Literal['mean', 'first'] = ...,
    normalize: bool = ..., length: int | None = ...,
) -> Embedded | ndarray:
    """Save a dataset in `out` with the column `embedding`. A list of texts gives an array instead, one row a text."""

def evaluate(
    model: str | PathLike[str], *, data: Any = ..., split: str | None = ..., words: str | float = ...,
    characters: str | float = ..., samples: bool | None = ...,
    probe: str | PathLike[str] | Sequence[str | PathLike[str]] = ..., task: Any | Sequence[Any] = ...,
    suite_folder: str | PathLike[str] | None = ..., seeds: int | None = ..., epochs: int | None = ...,
    time: str | float | None = ..., steps: str | float | None = ..., train_rows: str | float | None = ...,
    test_rows: str | float | None = ..., untrained: bool = ..., language: str | None = ..., encoding: str | None = ...,
    lexicon: str | PathLike[str] | None = ..., honest_fills: int = ..., show_hurtful: bool = ...,
    positive_label: str | None = ..., gates: str | PathLike[str] | Sequence[str | PathLike[str]] | None = ...,
    beat_frequencies: bool = ...,
) -> EvaluationMeasures:
    """Measure a model, and judge its gates. A failed gate is recorded, not raised."""

def fill_mask(
    model: str | PathLike[str] | Scorer, text: str, *,
    targets: str | PathLike[str] | Sequence[str | PathLike[str]] = ..., top: int = ..., max_pieces: int = ...,
) -> list[Filled]:
    """The likeliest words for each `<mask>` or `[MASK]` of `text`, or the probabilities of `targets`."""

def finetune(
    model: str | PathLike[str], dataset: Any, *, out: str | PathLike[str], replace: bool | Literal['finished'] = ...,
    time: str | float | None = ..., steps: str | float | None = ..., stop_after: str | float | None = ...,
    checkpoint_every: str | float = ..., log_to: Literal['tensorboard', 'trackio'] | None = ...,
    seeds: int | None = ..., seed: int = ..., epochs: int | None = ..., learning_rate: float | None = ...,
    batch_size: int | None = ..., length: int | None = ..., precision: Literal['auto', 'fp32', 'bf16', 'fp16'] = ...,
    train_rows: str | float | None = ..., test_rows: str | float | None = ..., untrained: bool = ...,
    share_weights: bool = ..., beams: int | None = ..., corpus: Any = ...,
    suite_folder: str | PathLike[str] | None = ...,
) -> Artifact | Paused | None:
    """Fine-tune once for each seed, and save the run that does best on validation."""

def generate(
    model: str | PathLike[str], text: str = ..., *, stream: Callable[[str], object] | None = ...,
    max_tokens: str | float | None = ..., temperature: float | None = ..., top_k: int | None = ...,
    top_p: float | None = ..., beams: int | None = ..., seed: int | None = ...,
) -> Generated:
    """`stream` is called with each new stretch of whole characters. Beam search knows its text only at the end."""

def init_community(
    folder: str | PathLike[str], *, language: str, org: str, source: str | None = ...,
) -> Scaffold:
    """Write or update the repository in `folder`. The options are those of `InitSettings`."""

def label_dataset(
    model: str | PathLike[str], dataset: Any, *, out: str | PathLike[str] | None = ...,
    labels: str | PathLike[str] | Sequence[str | PathLike[str]] = ..., template: str | None = ...,
    neutral: str | PathLike[str] | Sequence[str | PathLike[str]] = ..., language: str | None = ...,
    entailment_label: str | None = ..., split: str | None = ..., text_column: str | None = ...,
    encoding: str | None = ...,
) -> Labelled:
    """Label each row, save the rows in `out` if it is given, and score them where the dataset has the labels."""

def plan_recipe(
    recipe: str | PathLike[str], *, trial: str | float = ..., sample: str | float = ..., price: float | None = ...,
    slice: str | float = ...,
) -> Estimate:
    """The options are those of `PlanSettings`. Nothing is kept."""

def predict(
    model: str | PathLike[str], text: str, *, pair: str | None = ..., context: str | None = ...,
    beams: int | None = ..., labels: str | PathLike[str] | Sequence[str | PathLike[str]] = ...,
    template: str | None = ..., neutral: str | PathLike[str] | Sequence[str | PathLike[str]] = ...,
    language: str | None = ..., entailment_label: str | None = ...,
) -> list[Prediction]:
    """Every label, likeliest first; or one value; or each entity or tagged word; or the answer, if there is one."""

def push(
    folder: str | PathLike[str], repo_id: str, *, reviewed: bool = ..., public: bool = ..., pr: bool = ...,
    tag: str | None = ..., message: str | None = ..., dry_run: bool = ..., overwrite: bool = ...,
    max_wait: str | float = ...,
) -> Pushed:
    """Make a Hub repo hold the artifact in `folder`. The options are the fields of `PushSettings`."""

def review(
    reference: str | PathLike[str], *, against: str | PathLike[str] | None = ..., out: str | PathLike[str] | None = ...,
    kind: Literal['dataset', 'tokenizer', 'model'] | None = ..., language: str | None = ...,
) -> Review:
    """Write review.html and review.md in `out`."""

def run_demo(
    folder: str | PathLike[str] = ...,
) -> RunResult:
    """Copy the sample and its recipe into `folder`, where they can be edited, and run the recipe there."""

def run_recipe(
    recipe: str | PathLike[str], *, out: str | PathLike[str] | None = ..., stop_after: str | float | None = ...,
    push: bool = ...,
) -> RunResult:
    """Run a recipe's file. The options are those of `RunSettings`. A failed gate raises `CheckFailed`."""

def score(
    model: str | PathLike[str] | Scorer, sentences: str | PathLike[str] | Sequence[str], *,
    method: Literal['pll', 'pll-word'] = ..., encoding: str | None = ...,
) -> list[Scored]:
    """Score a list of sentences, or a file that holds one a line."""

def train(
    dataset: Any, *, out: str | PathLike[str], replace: bool | Literal['finished'] = ...,
    time: str | float | None = ..., steps: str | float | None = ..., stop_after: str | float | None = ...,
    checkpoint_every: str | float = ..., log_to: Literal['tensorboard', 'trackio'] | None = ...,
    tokens: str | float | None = ..., size: Literal['tiny', 'small', 'medium', 'base'] | None = ...,
    architecture: Literal['roberta', 'modernbert', 'bert', 'reformer', 'performer', 'elmo', 'gpt2', 'gru'] | None = ...,
    objective: Literal['mlm', 'clm'] = ..., documents: Literal['joined', 'separate'] | None = ...,
    tokenizer: str | None = ..., kind: Literal['byte-bpe', 'wordpiece', 'unigram', 'char'] | None = ...,
    from_model: str | None = ..., teacher: str | None = ..., layers: int | None = ..., width: int | None = ...,
    length: int | None = ..., vocab_size: int | None = ..., batch_size: int | None = ...,
    learning_rate: float | None = ..., seed: int = ..., precision: Literal['auto', 'fp32', 'bf16', 'fp16'] = ...,
) -> Artifact | Paused | None:
    """Pretrain on a dataset's train split. The options are those of `TrainSettings`."""

def train_tokenizer(
    dataset: Any, *, out: str | PathLike[str], replace: bool | Literal['finished'] = ...,
    kind: Literal['byte-bpe', 'wordpiece', 'unigram', 'char'] = ..., vocab_size: int = ..., min_frequency: int = ...,
    lowercase: bool = ..., added_tokens: Sequence[str] = ..., sample: str | float | None = ..., seed: int = ...,
) -> Artifact:
    """Learn a tokenizer from a dataset's train split. The options are those of `TokenizerSettings`."""

def trim_vocabulary(
    model: str | PathLike[str], dataset: Any, *, out: str | PathLike[str], replace: bool | Literal['finished'] = ...,
    min_count: int = ..., vocab_size: str | float | None = ...,
) -> Artifact:
    """Cut a masked model down to the tokens that a dataset's train split uses. The options are `TrimSettings`'s."""

def update_card(
    reference: str | PathLike[str], *, out: str | PathLike[str] | None = ..., title: str | None = ...,
    purpose: str | None = ..., authors: Sequence[str] = ..., consent: str | None = ..., known_gaps: str | None = ...,
    funders: Sequence[str] = ..., contact: str | None = ..., citation: str | None = ...,
    hub_task: Literal['translation', 'summarization', ''] | None = ..., example: str | None = ...,
    license_name: str | None = ..., license_link: str | None = ..., region: str | None = ...,
    carbon_intensity: float | None = ..., kind: Literal['dataset', 'tokenizer', 'model'] | None = ...,
    language: str | None = ..., license: str | None = ..., interview: bool = ...,
) -> Path:
    """Write the cards again and return the path of README.md. The options are those of `CardSettings`."""
