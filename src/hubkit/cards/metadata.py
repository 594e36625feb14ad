"""The YAML at the top of a card."""

import math
import re
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

from hubkit.cards.answers import other_terms
from hubkit.cards.licenses import license_slug
from hubkit.cards.subject import SEQ2SEQ, Subject, hub_url
from hubkit.core.measures.dataset import DatasetMeasures
from hubkit.core.task_schemas import SCHEMAS, label_column
from hubkit.languages import base_language

_POWERS = ["1K", "10K", "100K", "1M", "10M", "100M", "1B", "10B", "100B", "1T"]
SIZE_CATEGORIES = ["n<1K", *(f"{low}<n<{high}" for low, high in pairwise(_POWERS)), "n>1T"]


def size_category(rows: int) -> str:
    return SIZE_CATEGORIES[min(max(len(str(rows)) - 3, 0), len(_POWERS))]


def build_metadata(subject: Subject, title: str) -> dict[str, Any]:
    dataset = subject.manifest.measured.dataset
    metadata = _languages(subject) | _license(subject)
    if subject.manifest.kind == "dataset" and dataset:
        metadata |= _dataset(subject, dataset, title)
    else:
        metadata |= _model(subject, title)
    metadata["tags"] = [] if subject.foreign else _tags(subject)
    return {key: value for key, value in metadata.items() if value}


def _tags(subject: Subject) -> list[str]:
    manifest = subject.manifest
    holds = {
        "hubkit": True,
        "tokenizer": manifest.kind == "tokenizer",
        SEQ2SEQ: subject.head == SEQ2SEQ,
        "character-level": subject.predicts == "next_character",
        str(subject.config.get("model_type")): not subject.stock,
        "distillation": "teacher" in manifest.inputs,
        "vocabulary-trimming": manifest.measured.trimming is not None,
    }
    return [tag for tag, true in holds.items() if true]


def _languages(subject: Subject) -> dict[str, Any]:
    """The Hub refuses a region under `language`, so `es_mx` gives `es` there and `es-MX` beside it."""
    measured, language = subject.manifest.measured, subject.manifest.language
    if not language:
        return {}
    varieties = [name for part in (measured.dataset, measured.tokenizer) if part for name in part.varieties]
    tags = [name.replace("_", "-") for name in [language, *varieties]]
    regional = [tag for tag in tags if re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})+", tag)]
    if regional:
        from langcodes import Language, tag_is_valid

        regional = [str(Language.get(tag, normalize=False)) for tag in regional if tag_is_valid(tag)]
    codes = [base_language(tag) for tag in [tags[0], *regional]]
    return {"language": list(dict.fromkeys(codes)), "language_bcp47": sorted(set(regional))}


def _license(subject: Subject) -> dict[str, Any]:
    """Where several terms apply together, the link is to the card, which lists them."""
    terms, manifest = other_terms(subject), subject.manifest
    link = terms[0].address if len(terms) == 1 else hub_url(subject.repo_id, manifest.kind) if terms else None
    name = license_slug(" and ".join(term.label for term in terms)) or ("custom" if terms else None)
    return {"license": manifest.license, "license_name": name, "license_link": link}


def _dataset(subject: Subject, dataset: DatasetMeasures, title: str) -> dict[str, Any]:
    splits = {name: size for name, size in dataset.splits.items() if size.rows}
    metadata = {
        "pretty_name": title,
        "size_categories": [size_category(sum(size.rows for size in splits.values()))],
    }
    if subject.foreign:  # its files already load, by a layout that is not hubkit's to restate
        return metadata
    files = [name for split in splits for name in subject.data_files(split)]
    info = {
        "features": _features(subject, files[0], dataset) if files else None,
        "splits": [{"name": name, "num_bytes": size.bytes, "num_examples": size.rows} for name, size in splits.items()],
        "download_size": sum(subject.manifest.files[name].bytes for name in files),
        "dataset_size": sum(size.bytes for size in splits.values()),
    }
    categories = ["fill-mask", "text-generation"]
    if dataset.task:
        schema, stated = SCHEMAS[dataset.task], subject.manifest.about.hub_task
        categories = [stated if stated and schema.generates else schema.hub_task]
    data_files = [{"split": split, "path": f"data/{split}-*"} for split in splits]
    return metadata | {
        "task_categories": categories,
        "configs": [{"config_name": "default", "data_files": data_files}],
        "dataset_info": {key: value for key, value in info.items() if value is not None},
    }


def _features(subject: Subject, file: str, dataset: DatasetMeasures) -> list[dict[str, Any]]:
    """In the form that `datasets` writes. Importing it for this would take longer than the whole card."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def describe(kind: pa.DataType, labels: list[str]) -> dict[str, Any]:
        if pa.types.is_struct(kind):
            return {"struct": [{"name": field.name, **describe(field.type, [])} for field in kind]}
        if pa.types.is_list(kind) or pa.types.is_large_list(kind):
            item = describe(kind.value_type, labels)
            return {"list" if pa.types.is_list(kind) else "large_list": item.get("dtype") or item.get("struct") or item}
        if labels and pa.types.is_integer(kind):
            return {"dtype": {"class_label": {"names": {str(index): name for index, name in enumerate(labels)}}}}
        return {"dtype": {"float": "float32", "double": "float64"}.get(str(kind), str(kind))}

    return [
        {"name": field.name, **describe(field.type, dataset.labels if field.name == label_column(dataset.task) else [])}
        for field in pq.read_schema(subject.folder / file)
    ]


def _model(subject: Subject, title: str) -> dict[str, Any]:
    manifest = subject.manifest
    data = manifest.inputs.get("dataset")
    metadata: dict[str, Any] = {"library_name": subject.library, "datasets": data and data.hub_id and [data.hub_id]}
    if manifest.kind == "tokenizer":
        return metadata
    if subject.foreign and "model_type" not in subject.config:
        return {}
    results = _results(subject)
    bases = [read.hub_id for role, read in manifest.inputs.items() if role in ("base_model", "teacher") and read.hub_id]
    metadata |= {
        "pipeline_tag": subject.pipeline,
        "base_model": bases[0] if len(set(bases)) == 1 else bases,
        # The Hub has no relation for a student, and would take one with two bases for a merge.
        "base_model_relation": "finetune" if bases and "teacher" in manifest.inputs else None,
        "widget": [
            {
                "text": fill.text.replace("<mask>", subject.mask),
                "output": [{"label": word, "score": round(share, 4)} for word, share in fill.fills],
            }
            for fill in (subject.evaluation.fills if subject.evaluation else [])
        ],
        "model-index": results and [{"name": title, "results": results}],
    }
    if subject.carbon_grams is not None and subject.effort:
        emissions = {
            "emissions": round(subject.carbon_grams, 3),
            "source": "estimated from training time and an assumed power draw",
            "geographical_location": manifest.about.region,
            "hardware_used": subject.effort.hardware,
        }
        metadata["co2_eq_emissions"] = {key: value for key, value in emissions.items() if value is not None}
    return metadata


def _results(subject: Subject) -> list[dict[str, Any]]:
    """Not through `huggingface_hub.EvalResult`, which merges the scores of two datasets that have one `type`."""
    results = subject.results("model-index")
    if any(result.stage == "held_out" for result in results):
        results = [result for result in results if result.stage != "training"]
    finite = (result for result in results if math.isfinite(result.score.value))
    entries = []
    for (stage, data, split, tuned), group in groupby(finite, attrgetter("stage", "dataset", "split", "task")):
        if data is None:
            continue
        task, generates = {"type": "fill-mask" if subject.predicts == "hidden" else "text-generation"}, False
        if tuned:
            generates = SCHEMAS[tuned.task].generates
            task = {"type": (subject.pipeline or SEQ2SEQ) if generates else SCHEMAS[tuned.task].hub_task}
        if stage == "task" and (tuned.training or not generates):  # the scores are of a copy, not of these weights
            task["name"] = f"{task['type']}, after fine-tuning"
        # The Hub requires a type even of a dataset that it does not hold.
        kind = data.hub_id or re.sub(r"[^A-Za-z0-9_]+", "-", data.name).strip("-") or "unpublished"
        dataset = {"name": data.name, "type": kind, "split": split, "revision": data.revision}
        metrics = [{"type": result.metric, "value": round(result.score.value, 4)} for result in group]
        for metric in metrics if generates else ():  # papers give these from 0 to 100
            metric["name"] = f"{metric['type']} (0 to 1)"
        entries.append(
            {"task": task, "dataset": {key: value for key, value in dataset.items() if value}, "metrics": metrics}
        )
    return entries
