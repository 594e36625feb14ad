"""The command and the citation that a card shows. Every value is quoted, so that no text can become code."""

import re
import shlex
import unicodedata

from hubkit.cards.subject import Subject, hub_url
from hubkit.core.measures.record import Input


def commands(subject: Subject) -> str | None:
    """What makes a tokenizer or a model again. An input that is not on the Hub is named as its folder was."""
    manifest, settings = subject.manifest, dict(subject.manifest.settings)
    places = {role: read.argument or _place(read) for role, read in manifest.inputs.items()}
    if manifest.kind == "dataset" or "dataset" not in places:
        return None
    if manifest.kind == "tokenizer":
        return _command(["tokenizer", "train", places["dataset"]], {"out": "tokenizer", **settings})
    if manifest.measured.finetuning and "base_model" in places:
        return _command(["finetune", places["base_model"], places["dataset"]], {"out": "finetuned", **settings})
    if manifest.measured.trimming and "base_model" in places:
        return _command(["trim", places["base_model"], places["dataset"]], {"out": "trimmed", **settings})
    if tokenizer := manifest.inputs.get("tokenizer"):
        # The manifest does not say how a given tokenizer was trained, but the model's own repo holds a copy.
        copy = None if tokenizer.hub_id else subject.repo_id
        settings |= {"vocab_size": None, "kind": None, "tokenizer": copy or places["tokenizer"]}
    if "base_model" in places:
        settings |= {"architecture": None, "from": places["base_model"]}  # it keeps its own
    settings["teacher"] = places.get("teacher")
    out = "student" if "teacher" in places else "continued" if "base_model" in places else "model"
    return _command(["train", places["dataset"]], {"out": out, **settings})


def _place(read: Input) -> str:
    if read.hub_id:
        return f"{read.hub_id}@{read.revision}" if read.revision else read.hub_id
    return f"./{read.name}" if read.name.startswith("-") else read.name


def _command(words: list[str], options: dict[str, object]) -> str:
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given]:  # a list repeats its option
            if value is not None and value is not False:
                words = [*words, f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return shlex.join(["hubkit", *words])


def citation(subject: Subject, title: str) -> str:
    about = subject.manifest.about
    if about.citation:
        return about.citation
    fields = {
        "title": _tex(title),
        "author": " and ".join(f"{{{_tex(author)}}}" for author in about.authors),
        "url": subject.repo_id and hub_url(subject.repo_id, subject.manifest.kind),
    }
    plain = unicodedata.normalize("NFD", subject.repo_id or title).encode("ascii", "ignore").decode()
    key = re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_") or subject.manifest.kind
    return "\n".join([f"@misc{{{key},", *(f"  {name} = {{{value}}}," for name, value in fields.items() if value), "}"])


def _tex(text: str) -> str:
    words = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "{": "textbraceleft"}
    words["}"] = "textbraceright"
    return re.sub(
        r"[\\~^{}&%$#_]",
        lambda found: f"\\{words[found[0]]}{{}}" if found[0] in words else f"\\{found[0]}",
        " ".join(text.split()),
    )
