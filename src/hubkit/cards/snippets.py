"""The code that a card shows. Every value goes in as a literal, so that no text can become code."""

import json
import re
import shlex
import unicodedata

from hubkit.cards.subject import Subject, hub_url
from hubkit.cards.wording import Wording
from hubkit.measures.record import Input


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def usage(subject: Subject, say: Wording) -> str | None:
    """Until it has a Hub id, the snippet runs inside the folder."""
    where, manifest = _literal(subject.repo_id or "."), subject.manifest
    if manifest.kind == "dataset":
        imports = "from datasets import load_dataset"
        if not subject.repo_id:  # it names its cache after the folder, so "." fails
            imports, where = f"import os\n\n{imports}", "os.getcwd()"
        where += f", {_literal(subject.subset)}" if subject.subset else ""
        return f"{imports}\n\ndataset = load_dataset({where})\nprint(dataset)"
    sentence = _literal(say.plain("usage.sentence"))
    tokenizer = f"tokenizer = AutoTokenizer.from_pretrained({where})"
    if manifest.kind == "tokenizer":
        return f"from transformers import AutoTokenizer\n\n{tokenizer}\nprint(tokenizer({sentence}).input_ids)"
    if subject.pipeline is None:
        loading = f"from transformers import AutoModel\n\nmodel = AutoModel.from_pretrained({where})"
        return loading if "model_type" in subject.config else None
    if subject.pipeline == "question-answering":  # transformers 5 has no pipeline for it
        return (
            f"from transformers import AutoModelForQuestionAnswering, AutoTokenizer\n\n{tokenizer}\n"
            f"model = AutoModelForQuestionAnswering.from_pretrained({where})\n"
            f'inputs = tokenizer({_literal(say.plain("usage.question"))}, {sentence}, return_tensors="pt")\n'
            "output = model(**inputs)\n"
            "start, end = output.start_logits.argmax(), output.end_logits.argmax()\n"
            "print(tokenizer.decode(inputs.input_ids[0, start : end + 1]))"
        )
    tuned = manifest.measured.finetuning
    if subject.pipeline == "fill-mask":
        fills = subject.evaluation.fills if subject.evaluation else []
        sentence = _literal((fills[0].text if fills else say.plain("usage.gap")).replace("<mask>", subject.mask))
    elif subject.pipeline == "text-generation":
        sentence += ", max_new_tokens=10"
    elif tuned and (tuned.task == "pairs" or (tuned.training and tuned.training.paired)):
        sentence = f'{{"text": {sentence}, "text_pair": {_literal(say.plain("usage.question"))}}}'
    if tuned and tuned.task == "regression":
        sentence += ', function_to_apply="none"'
    if tuned and tuned.task == "tagging":
        where += ', aggregation_strategy="first"'  # only a word's first token is trained
    call = f"model = pipeline({_literal(subject.pipeline)}, model={where})"
    return f"from transformers import pipeline\n\n{call}\nprint(model({sentence}))"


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
    if tokenizer := manifest.inputs.get("tokenizer"):
        # The manifest does not say how a given tokenizer was trained, but the model's own repo holds a copy.
        copy = None if tokenizer.hub_id else subject.repo_id
        settings |= {"vocab_size": None, "tokenizer": copy or places["tokenizer"]}
    settings |= {"from": places.get("base_model")}
    out = "continued" if "base_model" in places else "model"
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
