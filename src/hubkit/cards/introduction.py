"""The sentences that open a model's card: what it does, its shape, and where it came from."""

from hubkit.cards.markdown import Link, Markdown
from hubkit.cards.subject import Subject, hub_url
from hubkit.cards.wording import Wording


def introduction(subject: Subject, say: Wording) -> list[Markdown]:
    return [*_job(subject, say), *_shape(subject, say), *_method(subject, say), *_origin(subject, say)]


def _job(subject: Subject, say: Wording) -> list[Markdown]:
    if subject.head is None:
        return []
    job = "character" if subject.predicts == "next_character" else subject.pipeline or subject.head
    return [say(f"pipeline.{job}")]


def _shape(subject: Subject, say: Wording) -> list[Markdown]:
    measured, config, parameters = subject.manifest.measured, subject.config, say.number(subject.parameters)
    if training := measured.training:
        shape = {"parameters": parameters, "layers": training.layers, "width": training.width}
        if training.architecture == "gru":
            return [say("model.recurrent", length=say.number(training.length), **shape)]
        length = subject.saved_length or training.length
        sentences = [say("model.shape", architecture=training.architecture, length=say.number(length), **shape)]
        window = config.get("local_attention") if training.architecture == "modernbert" else None
        if isinstance(window, int) and window < length and "sliding_attention" in config.get("layer_types", ""):
            sentences.append(say("model.local", window=window))
        return sentences + [say("model.hashed")] * (training.architecture == "reformer")
    if "model_type" in config and "num_hidden_layers" in config and "hidden_size" in config:
        shape = {"layers": config["num_hidden_layers"], "width": config["hidden_size"]}
        return [say("model.config", architecture=config["model_type"], **shape)]
    return [say("model.size", architecture=config.get("model_type"), parameters=parameters)] if parameters else []


def _method(subject: Subject, say: Wording) -> list[Markdown]:
    """What the wording says of an architecture that transformers lacks, and of its own loss if it learnt by that."""
    key, manifest = f"model.{subject.config.get('model_type')}", subject.manifest
    keys = [key, f"{key}.loss"] if manifest.measured.training and "teacher" not in manifest.inputs else [key]
    return [say(key) for key in keys if not subject.stock and key in say.phrases]


def _origin(subject: Subject, say: Wording) -> list[Markdown]:
    manifest, sentences = subject.manifest, []
    links = {
        role: Link(read.hub_id or read.name, hub_url(read.hub_id, "model", read.revision))
        for role, read in manifest.inputs.items()
    }
    tuned, trimming = manifest.measured.finetuning, manifest.measured.trimming
    writer = tuned.training.seq2seq if tuned and tuned.training else None
    if base := links.get("base_model"):
        if trimming:
            share = say.percent(trimming.parameters / trimming.original_parameters)
            sentences.append(say("origin.trimmed", base=base, parameters=say.number(trimming.parameters), share=share))
        elif writer and writer.warm_started:
            sentences.append(say("origin.shared" if writer.shared_weights else "origin.warm", base=base))
        else:
            sentences.append(say("origin.finetuned" if tuned else "origin.continued", base=base))
    if teacher := links.get("teacher"):
        sentences.append(say("origin.cut" if subject.cut_from_teacher else "origin.student", teacher=teacher))
        terms = manifest.inputs["teacher"].license
        sentences.append(say("origin.teacher_terms", license=terms) if terms else say("origin.teacher_unknown"))
    return sentences
