"""The code that a card shows. Every value goes in as a literal, so that no text can become code."""

import json
import re

from hubkit.cards.subject import Subject
from hubkit.cards.wording import Wording


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def usage(subject: Subject, say: Wording) -> str:
    """Until it has a Hub id, the snippet runs inside the folder."""
    where, manifest = _literal(subject.repo_id or "."), subject.manifest
    if manifest.kind == "dataset":
        where += f", {_literal(subject.subset)}" if subject.subset else ""
        return f"from datasets import load_dataset\n\ndataset = load_dataset({where})\nprint(dataset)"
    sentence = _literal(say.plain("usage.sentence"))
    tokenizer = f"tokenizer = AutoTokenizer.from_pretrained({where})"
    if manifest.kind == "tokenizer":
        return f"from transformers import AutoTokenizer\n\n{tokenizer}\nprint(tokenizer({sentence}).input_ids)"
    if subject.pipeline == "question-answering":  # transformers 5 has no pipeline for it
        return (
            f"from transformers import AutoModelForQuestionAnswering, AutoTokenizer\n\n{tokenizer}\n"
            f"model = AutoModelForQuestionAnswering.from_pretrained({where})\n"
            f'inputs = tokenizer({_literal(say.plain("usage.question"))}, {sentence}, return_tensors="pt")\n'
            "output = model(**inputs)\n"
            "start, end = output.start_logits.argmax(), output.end_logits.argmax()\n"
            "print(tokenizer.decode(inputs.input_ids[0, start : end + 1]))"
        )
    task = manifest.measured.finetuning.task if manifest.measured.finetuning else None
    if subject.pipeline == "fill-mask":
        fills = subject.evaluation.fills if subject.evaluation else []
        sentence = _literal((fills[0].text if fills else say.plain("usage.gap")).replace("<mask>", subject.mask))
    elif subject.pipeline == "text-generation":
        sentence += ", max_new_tokens=10"
    elif task == "pairs":
        sentence = f'{{"text": {sentence}, "text_pair": {_literal(say.plain("usage.question"))}}}'
    elif task == "regression":
        sentence += ', function_to_apply="none"'
    call = f"model = pipeline({_literal(subject.pipeline)}, model={where})"
    return f"from transformers import pipeline\n\n{call}\nprint(model({sentence}))"


def citation(subject: Subject, title: str) -> str:
    about = subject.manifest.about
    if about.citation:
        return about.citation
    fields = {
        "title": _tex(title),
        "author": " and ".join(f"{{{_tex(author)}}}" for author in about.authors),
        "url": subject.repo_id and hub_url(subject.repo_id, subject.manifest.kind),
    }
    key = re.sub(r"[^a-z0-9]+", "_", (subject.repo_id or title).lower()).strip("_") or subject.manifest.kind
    return "\n".join([f"@misc{{{key},", *(f"  {name} = {{{value}}}," for name, value in fields.items() if value), "}"])


def _tex(text: str) -> str:
    words = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "{": "textbraceleft"}
    words["}"] = "textbraceright"
    return re.sub(
        r"[\\~^{}&%$#_]",
        lambda found: f"\\{words[found[0]]}{{}}" if found[0] in words else f"\\{found[0]}",
        " ".join(text.split()),
    )


def hub_url(repo_id: str | None, kind: str, revision: str | None = None) -> str | None:
    if not repo_id:
        return None
    return f"https://huggingface.co/{'datasets/' * (kind == 'dataset')}{repo_id}" + f"/tree/{revision}" * bool(revision)
