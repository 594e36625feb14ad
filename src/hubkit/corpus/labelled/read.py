"""From a labelled set's files to one table of examples. No example is dropped, repeated or not."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.core.task_schemas import SCHEMAS, TaskName, TaskSchema, input_columns
from hubkit.corpus.labelled.brat import brat_document
from hubkit.corpus.labelled.questions import question_examples, redact_contexts
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.splits import splits_of_files
from hubkit.corpus.labelled.table import load_table
from hubkit.corpus.labelled.tagging import conll_sentences, holds_lists, table_sentences
from hubkit.corpus.labelled.texts import aligned_examples, table_examples
from hubkit.corpus.personal.redact import redact_frame, redact_tokens, without_personal_names
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.words import composed
from hubkit.languages import base_language

MAX_LABELS = 10_000
_ONE_SIDE = re.compile(r"(?P<stem>(?:.*[._/-])?)(?P<side>[a-z]{2,3}|source|target)(?:\.txt)?(?:\.(?:gz|bz2|xz|zst))?")


@dataclass(frozen=True)
class Labelled:
    frame: pl.DataFrame  # the task's columns, source, the files' other columns, _file, _split, _key and _group
    labels: list[str]
    redacted: Counter[str]
    unused: dict[str, str]


@dataclass
class _Reading:
    schema: TaskSchema
    settings: LabelledSettings
    redact: bool
    redacted: Counter[str] = field(default_factory=Counter)
    notices: Counter[str] = field(default_factory=Counter)

    def examples(self, file: SourceFile, partner: SourceFile | None) -> tuple[pl.DataFrame, Notes]:
        notes, layout = Notes(), self.schema.layout
        if partner and layout == "bitext":
            return aligned_examples(file, partner, self.settings, notes), notes
        if partner:
            row, redacted, overlapping = brat_document(file, partner, self.settings, self.redact)
            self.redacted += redacted
            self.notices["overlapping"] += overlapping
            return row, notes
        if layout == "tokens" and not holds_lists(file, self.settings):
            return conll_sentences(file, self.settings), notes
        table = load_table(file, self.settings)
        if layout == "tokens":
            return table_sentences(table, self.settings), table.notes
        if layout == "squad":
            examples, notices = question_examples(table, self.settings)
            self.notices += notices
            return examples, table.notes
        return table_examples(table, self.schema, self.settings), table.notes


def example_text(task: TaskName) -> pl.Expr:
    """The text that identifies an example."""
    inputs = input_columns(task)
    return pl.col("tokens").list.join(" ") if "tokens" in inputs else pl.concat_str(inputs, separator="\x1f")


def read_labelled(
    files: list[SourceFile],
    task: TaskName,
    settings: LabelledSettings,
    language: str | None,
    redact: bool,
    select: Callable[[int, pl.DataFrame, Notes], pl.DataFrame] | None = None,
) -> Labelled:
    """`_file` is the position in `files` of each example's file. `select` may take columns out and fill in `_drop`."""
    schema = SCHEMAS[task]
    reading = _Reading(schema, settings, redact)
    splits = splits_of_files(files, settings.splits_from_names)
    frames: list[pl.DataFrame] = []
    unused: dict[str, str] = {}
    for position, partner in _with_partners(files, schema.layout, settings, language):
        file = files[position]
        try:
            frame, notes = reading.examples(file, partner)
        except Unusable as error:
            unused[file.name] = error.reason
            continue
        for column, default in {"source": file.name, "_split": splits[position], "_group": None, "_drop": None}.items():
            value = pl.lit(default, pl.String)
            frame = frame.with_columns((pl.coalesce(column, value) if column in frame else value).alias(column))
        unused |= notes.unused
        frame = select(position, frame, notes) if select else frame
        frames.append(frame.with_columns(_file=pl.lit(position, pl.UInt32)))
    if not any(frame.height for frame in frames):
        name, reason = next(reversed(unused.items()), (msg("the source"), msg("it is empty")))
        raise HubkitError("There are no examples for the task {task} in {name}: {reason}.", task, name, reason)
    if count := reading.notices["empty"]:
        say(
            "{count} [answer has|answers have] no text and [is|are] left out; [its question stays|their questions "
            "stay].",
            count,
        )
    if count := reading.notices["moved"]:
        say(
            "{count} [answer was|answers were] not at [its|their] answer_start, and now [points|point] at the nearest "
            "place that has [its|their] words.",
            count,
        )
    if count := reading.notices["overlapping"]:
        say(
            "{count} [entity overlaps|entities overlap] a longer one and [is|are] left out, since a token has one tag.",
            count,
        )

    frame = _composed(pl.concat(frames, how="diagonal", rechunk=True), schema)
    labels: list[str] = []
    if "id" in schema.answers:
        frame = _with_ids(frame)
    if redact:
        frame = _redacted(frame, schema, reading.redacted)
    if schema.label_column:
        # A label that only a withheld row has is no class of the dataset.
        column, kept = schema.label_column, pl.col("_drop").is_null()
        numbered, labels = number_labels(frame.filter(kept), column, settings.labels, [file.name for file in files])
        frame = pl.concat([numbered, frame.filter(~kept).drop(column)], how="diagonal")
    group = pl.col(schema.group_column) if schema.group_column else example_text(task)
    frame = frame.with_columns(_key=example_text(task), _group=pl.coalesce("_group", group))
    return Labelled(frame, labels, reading.redacted, unused)


def _with_partners(
    files: list[SourceFile], layout: str, settings: LabelledSettings, language: str | None
) -> Iterator[tuple[int, SourceFile | None]]:
    """Each file's position, with its BRAT marks or its translation. A partner is not read by itself."""
    sets: dict[object, list[int]] = {}
    for position, file in enumerate(files):
        name, key = file.name.lower(), None
        if layout == "tokens" and file.suffix in (".txt", ".ann"):
            key = name.rpartition(file.suffix)[0]
        elif layout == "bitext" and not file.is_table and (match := _ONE_SIDE.fullmatch(name)):
            key = match["stem"]
        sets.setdefault(position if key is None else key, []).append(position)
    for positions in sets.values():
        names = [files[position].name for position in positions]
        marks = [position for position in positions if files[position].suffix == ".ann"]
        if layout == "tokens" and marks:
            texts = [position for position in positions if position not in marks]
            if len(texts) != len(marks):
                raise HubkitError(
                    "{file} has no .txt file of the same name beside it: add its text.", files[marks[0]].name
                )
            yield from zip(texts, (files[position] for position in marks), strict=True)
        elif layout == "bitext" and len(positions) > 1:
            first, second = _direction(names, settings, language)
            yield positions[first], files[positions[second]]
        else:
            yield from ((position, None) for position in positions)


def _direction(names: list[str], settings: LabelledSettings, language: str | None) -> tuple[int, int]:
    """Which file is the text and which its translation. Unless told, it is translated into the dataset's language."""
    sides = [match["side"] for name in names if (match := _ONE_SIDE.fullmatch(name.lower()))]
    text, target = (side and side.lower() for side in (settings.text_column, settings.pair_column))
    if text is None and target is None:
        usual = [base_language(language), "target", "tgt", "trg"]
        target = next((side for side in usual if side in sides), None)
    texts = [place for place, side in enumerate(sides) if side != target and text in (None, side)]
    targets = [place for place, side in enumerate(sides) if side != text and target in (None, side)]
    if len(texts) != 1 or len(targets) != 1:
        raise HubkitError(
            "It is unclear which of {names} translates which: "
            "give --text-column and --pair-column each one of {sides}.",
            ", ".join(names[:10]),
            ", ".join(sides[:10]),
        )
    return texts[0], targets[0]


def _composed(frame: pl.DataFrame, schema: TaskSchema) -> pl.DataFrame:
    if "tokens" in schema.inputs:
        return frame.with_columns(pl.col("tokens").list.eval(pl.element().str.normalize("NFC")))
    # A context keeps its spaces, since answers count them.
    texts = {name: composed(frame[name]) for name in schema.inputs}
    return frame.with_columns(cells if name == "context" else cells.str.strip_chars() for name, cells in texts.items())


def _with_ids(frame: pl.DataFrame) -> pl.DataFrame:
    made = pl.format("{}#{}", "source", pl.int_range(1, pl.len() + 1).over("source"))
    return frame.with_columns(id=pl.when(pl.col("id") != "").then("id").otherwise(made))


def _redacted(frame: pl.DataFrame, schema: TaskSchema, counts: Counter[str]) -> pl.DataFrame:
    if "context" in schema.inputs:
        frame, found = redact_contexts(frame)
        counts += found
    elif "tokens" in schema.inputs:
        tokens, found = redact_tokens(frame["tokens"])
        frame = frame.with_columns(tokens)
        counts += found
    # A label is a class's name, even where it looks like a phone number.
    untouched = "context" if "context" in schema.inputs else schema.label_column
    others, found = redact_frame(frame.drop(untouched) if untouched else frame)
    counts += found
    return without_personal_names(frame.with_columns(others)).with_columns(frame.select(untouched or []))


def number_labels(
    frame: pl.DataFrame, column: str, given: list[str], names: list[str]
) -> tuple[pl.DataFrame, list[str]]:
    """Number a column of names, or of lists of them, alike in all splits. `_file` is a position in `names`."""
    tags = frame[column].dtype == pl.List
    cells = frame.select("_file", name=column)
    cells = cells.explode("name").drop_nulls("name") if tags else cells
    seen = cells.group_by("name").agg(pl.len(), pl.col("_file").first()).sort("len", "name", descending=[True, False])
    counts = dict(seen.select("name", "len").iter_rows())
    if seen.height > MAX_LABELS:
        raise HubkitError(
            "{name} gives over {limit:,} different labels: name the right --label-column.",
            names[frame["_file"][0]],
            MAX_LABELS,
        )
    # A person's "Positivo." and "positivo" are one class. In a tag set, case can carry meaning.
    same = _normal_label if tags else lambda name: unicodedata.normalize("NFKC", name).casefold().strip(". ") or name
    given = list(dict.fromkeys(map(_normal_label, given)))
    spelling: dict[str, str] = {}
    for name in given or sorted(seen["name"], key=lambda name: (-counts[name], name != same(name), name)):
        spelling.setdefault(same(name), _normal_label(name))
    labels = given or sorted(spelling.values(), key=_label_order)
    numbers = {label: number for number, label in enumerate(labels)}
    mapping = {}
    for name, _, file in seen.iter_rows():
        label = _normal_label(name) if _normal_label(name) in numbers else spelling.get(same(name))
        if label is None:
            raise HubkitError(
                "{name} has the label {other_name}, which is not among --labels: add or mend it.",
                names[file],
                name[:40],
            )
        if label != _normal_label(name):
            say("The label {name} is read as {label}. To keep both, list the labels with --labels.", name, label)
        mapping[name] = numbers[label]
    number = (pl.element() if tags else pl.col(column)).replace_strict(mapping, return_dtype=pl.Int64)
    return frame.with_columns(pl.col(column).list.eval(number) if tags else number), labels


def _normal_label(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def _label_order(label: str) -> tuple[bool, float, str, str]:
    """O first, numbers by their value, and each entity's tags together."""
    if re.fullmatch(r"-?\d{1,15}(\.\d+)?", label):
        return True, float(label), "", label
    return label != "O", float("inf"), re.sub("^[BIESLU]-", "", label), label
