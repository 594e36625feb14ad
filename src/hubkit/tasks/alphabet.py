"""Making sure that a tokenizer can write the targets. T5's has no ñ or ¿, and would drop them without a word."""

import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Tokenizer, models

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.models.loading import Loaded

MAX_UNWRITABLE_SHARE = 0.01


def add_missing_characters(base: Loaded, texts: Sequence[str]) -> tuple[str, list[int]]:
    """Give a SentencePiece tokenizer, and its model, a token for each character that it lacks.

    Return those, and the tokens that lent them their embeddings, which must not be written in their place.
    """
    core = base.tokenizer.backend_tokenizer
    if not isinstance(core.model, models.Unigram):
        return "", []
    stored = json.loads(core.to_str())
    pieces, known = stored["model"]["vocab"], core.get_vocab()
    present = " ".join(sorted({letter for text in texts for letter in text + unicodedata.normalize("NFC", text)}))
    present = core.normalizer.normalize_str(present) if core.normalizer else present
    missing = sorted(letter for letter in set(present) if letter not in known and not letter.isspace())
    if not missing or stored["model"].get("byte_fallback"):
        return "", []
    spare = [number for number, (piece, _) in enumerate(pieces) if len(piece) == 1 and piece.isalpha()]
    spare = [number for number in spare if pieces[number][0] not in present]
    counts = Counter(letter for text in texts for letter in text)
    commonest = sorted(range(len(missing)), key=lambda place: -counts[missing[place]])
    # As pieces, not added tokens, which would start a new word after each. Added tokens keep their ids.
    rarest = min(score for _, score in pieces)
    pieces += [[core.id_to_token(number), rarest] for number in range(len(pieces), len(known))]
    pieces += [[letter, rarest] for letter in missing]
    core.model = Tokenizer.from_str(json.dumps(stored)).model
    _new_embeddings(base.model, len(known), len(missing), dict(zip(commonest, spare, strict=False)))
    say(
        "The tokenizer of {name} gains {count} [character|characters]: {missing}",
        base.identity.name,
        len(missing),
        " ".join(missing[:40]),
    )
    return "".join(missing), spare[: len(missing)]


@torch.no_grad()
def _new_embeddings(model: Any, first: int, count: int, lenders: dict[int, int]) -> None:
    """A character borrows the rows of a letter that the data lacks, since the model can already read and copy that.

    When those run out, its rows are drawn like the others.
    """
    after = first + count
    if after > model.get_input_embeddings().num_embeddings:
        # Resizing ties whatever the configuration says is tied, and Flan-T5's says so wrongly.
        claimed = model.config.tie_word_embeddings
        model.config.tie_word_embeddings = model.get_input_embeddings().weight is model.get_output_embeddings().weight
        model.resize_token_embeddings(after, mean_resizing=False)
        model.config.tie_word_embeddings = claimed
    chance = torch.Generator().manual_seed(0)
    for table in (model.get_input_embeddings().weight, model.get_output_embeddings().weight):
        noise = torch.randn(count, table.shape[1], generator=chance)
        table[first:after] = table[:first].mean(0) + table[:first].std(0) * noise
        for place, lender in lenders.items():
            table[first + place] = table[lender]


def check_writable(base: Loaded, targets: Sequence[str], encoded: Sequence[Sequence[int]]) -> None:
    written = base.tokenizer.backend_tokenizer.decode_batch(encoded, skip_special_tokens=True)
    changed = [pair for pair in zip(targets, written, strict=True) if not _same(*pair)]
    if not changed:
        return
    wanted, given = min(changed, key=lambda pair: len(pair[0]))
    problem = msg(
        "The tokenizer of {name} cannot write {count} of {targets} targets ({wanted} comes out as {given})",
        base.identity.name,
        len(changed),
        len(targets),
        repr(wanted[:80]),
        repr(given[:80]),
    )
    if len(changed) > MAX_UNWRITABLE_SHARE * len(targets):
        raise HubkitError(
            "{problem}: start from a model with a cased byte-level tokenizer, as `hubkit train` makes.", problem
        )
    say("Warning: {problem}.", problem)


def _same(first: str, second: str) -> bool:
    """But for spacing, invisible marks and compatibility forms such as … or º, which SentencePiece folds."""

    def plain(text: str) -> list[str]:
        seen = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
        return unicodedata.normalize("NFKC", seen).split()

    return first == second or plain(first) == plain(second)
