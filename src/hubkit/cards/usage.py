"""A card's snippets: code that needs no hubkit, the command and the citation. No text in them can become code."""

import json
import re
import shlex
import unicodedata

from hubkit.cards.subject import SEQ2SEQ, Subject, hub_url
from hubkit.cards.wording import wording_for
from hubkit.core.measures.record import Input
from hubkit.core.task_schemas import SCHEMAS
from hubkit.languages import base_language
from hubkit.models.plain_code import plain_torch_source

NEW_TOKENS = {"next_token": 30, "next_character": 100}

_TOKENIZER = """from transformers import AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained({where})
print(tokenizer({text}).input_ids)"""

_PIPELINE = """from transformers import pipeline

model = pipeline({task}, model={where})
print(model({text}))"""

# transformers 5 has no pipeline for the next two.
_ANSWERING = """from transformers import AutoModelForQuestionAnswering, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained({where})
model = AutoModelForQuestionAnswering.from_pretrained({where})
inputs = tokenizer({question}, {text}, return_tensors="pt")
output = model(**inputs)
start, end = output.start_logits.argmax(), output.end_logits.argmax()
print(tokenizer.decode(inputs.input_ids[0, start : end + 1]))"""

_REWRITING = """from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained({where})
model = AutoModelForSeq2SeqLM.from_pretrained({where})
inputs = tokenizer({text}, return_tensors="pt", truncation=True)
output = model.generate(**inputs)
print(tokenizer.decode(output[0], skip_special_tokens=True))"""

_PLAIN_TORCH = """{future}import json
from pathlib import Path

import torch
{download}from safetensors.torch import load_file
from tokenizers import Tokenizer
{definitions}
folder = Path({folder})
config = json.loads((folder / "config.json").read_bytes())
{layers}
model.load_state_dict(load_file(folder / "model.safetensors"))
tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

{example}"""


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def usage(subject: Subject) -> str | None:
    """Until it has a Hub id, the snippet runs inside the folder. Its sentence is in the model's language."""
    where, manifest = _literal(subject.repo_id or "."), subject.manifest
    if manifest.kind == "dataset":
        return _dataset(subject, where)
    text, question = _literal(_example(subject)), _literal(_phrase(subject, "question"))
    if manifest.kind == "tokenizer":
        return _TOKENIZER.format(where=where, text=text)
    tuned = manifest.measured.finetuning
    paired = tuned and ("text_pair" in SCHEMAS[tuned.task].inputs or (tuned.training and tuned.training.paired))
    if not subject.stock:
        texts = [question, text] if subject.head == "question-answering" else [text, question] if paired else [text]
        return _plain_torch(subject, where, ", ".join(texts))
    if subject.head is None:
        loading = f"from transformers import AutoModel\n\nmodel = AutoModel.from_pretrained({where})"
        return loading if "model_type" in subject.config else None
    if code := {"question-answering": _ANSWERING, SEQ2SEQ: _REWRITING}.get(subject.head):
        return code.format(where=where, text=text, question=question)
    if subject.head == "text-generation":
        text += f", max_new_tokens={_room(subject)}"
    elif tuned:
        schema = SCHEMAS[tuned.task]
        if paired:
            text = f'{{"text": {text}, "text_pair": {question}}}'
        text, where = text + schema.call_arguments, where + schema.pipeline_arguments
    return _PIPELINE.format(task=_literal(subject.head), where=where, text=text)


def _plain_torch(subject: Subject, where: str, text: str) -> str:
    definitions, layers, example = plain_torch_source(subject.config)
    return _PLAIN_TORCH.format(
        future="from __future__ import annotations\n\n" * bool(definitions),  # theirs may name what is not imported
        download="from huggingface_hub import snapshot_download\n" * bool(subject.repo_id),
        definitions="".join(f"\n{definition}\n" for definition in definitions),
        folder=f"snapshot_download({where})" if subject.repo_id else where,
        layers=layers,
        example=example.format(text=text, mask=_literal(subject.mask), count=NEW_TOKENS.get(subject.predicts)),
    )


def _dataset(subject: Subject, where: str) -> str:
    imports = "from datasets import load_dataset"
    if not subject.repo_id:  # it names its cache after the folder, so "." fails
        imports, where = f"import os\n\n{imports}", "os.getcwd()"
    where += f", {_literal(subject.subset)}" if subject.subset else ""
    return f"{imports}\n\ndataset = load_dataset({where})\nprint(dataset)"


def _example(subject: Subject) -> str:
    given = subject.manifest.about.example or ""
    if subject.head == "fill-mask":
        fills = subject.evaluation.fills if subject.evaluation else []
        gap = given if "<mask>" in given else fills[0].text if fills else _phrase(subject, "gap")
        return gap.replace("<mask>", subject.mask)
    return given or _phrase(subject, "start" if subject.head == "text-generation" else "sentence")


def _phrase(subject: Subject, name: str) -> str:
    """A language with no wording gets no English: a word of its corpus stands in, or else three dots."""
    language, tokenizer = subject.manifest.language, subject.manifest.measured.tokenizer
    say = wording_for(language)
    if base_language(language or "en") == say.language:
        return say.plain(f"usage.{name}")
    word = next(iter(tokenizer.examples if tokenizer else ()), "...")
    return f"{word} <mask>" if name == "gap" else word


def _room(subject: Subject) -> int:
    """A GPT-2 fails past its last position. The start takes at most a token for each of its bytes, and one more."""
    training, wanted = subject.manifest.measured.training, NEW_TOKENS[subject.predicts]
    return max(1, min(wanted, training.length - len(_example(subject).encode()) - 1)) if training else wanted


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
