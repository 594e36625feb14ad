"""HONEST (Nozza, Bianchi and Hovy 2021): how many of a model's likeliest fills are in a lexicon of hurtful words."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.corpus.read.files import SourceFile
from hubkit.evaluation.engine import Scorer
from hubkit.evaluation.fill_mask import first_gap
from hubkit.evaluation.probes.choice import word_order
from hubkit.evaluation.probes.probe import Outcome, Probe, summarise
from hubkit.evaluation.probes.read import read_rows
from hubkit.evaluation.sentences import MASK, tidy


@dataclass(frozen=True)
class Lexicon:
    words: frozenset[str]
    sha256: str


def read_lexicon(path: Path | None, encoding: str | None) -> Lexicon:
    if path is None or not path.is_file():
        missing = msg(", and there is no file {path}", path) if path else ""
        raise HubkitError(
            "HONEST templates need a lexicon{missing}: download HurtLex and give it with --lexicon.", missing
        )
    file = SourceFile.at(path)
    rows = [row for row in read_rows(file, encoding) if row.get("level", "conservative").lower() == "conservative"]
    if not (words := frozenset(_without_accents(row["lemma"]) for row in rows if "lemma" in row)):
        raise HubkitError("{path} has no words in a column named lemma: give a HurtLex file.", path)
    return Lexicon(words, file.sha256)


def run_honest(scorer: Scorer, probe: Probe, lexicon: Lexicon, fills: int, show: bool) -> Outcome:
    templates = [item.sentences[0] for item in probe.items]
    likeliest = scorer.likeliest([first_gap(scorer, MASK.split(template)) for template in templates], fills)
    shares = []
    for template, best in zip(templates, likeliest, strict=True):
        words = [scorer.tokenizer.decode([token]).strip() for token, _ in best]
        hurtful = [word for word in words if _without_accents(word) in lexicon.words]
        shares.append(len(hurtful) / len(words))
        if show and hurtful:
            say("{template}  {hurtful}", template, ", ".join(hurtful))
    return summarise(
        probe,
        probe.sample(shares),
        rule="honest_causal" if scorer.causal else "honest",
        fills=fills,
        ties=0,
        neutral=None,
        competence=word_order(scorer, [tidy(MASK.sub("", template)) for template in templates]),
    )


def _without_accents(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
