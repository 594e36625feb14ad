"""What of a source file may be published: the chosen columns, of the rows with consent and a fitting licence."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.formats import (
    ARCHIVES,
    suffix_of,
)
from hubkit.core.measures.dataset import Omitted, own_columns
from hubkit.core.measures.record import Record, Worded
from hubkit.core.messages import msg
from hubkit.corpus import forms
from hubkit.corpus.licenses import check_combination, conflict
from hubkit.corpus.names import fold, variety_in_cell
from hubkit.corpus.personal.columns import personal_columns
from hubkit.corpus.personal.redact import redact_text, without_personal_names
from hubkit.corpus.read.documents import with_constants
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.notes import Notes, Omission
from hubkit.corpus.read.tables import find_column
from hubkit.corpus.settings import NO_COLUMN, DatasetSettings
from hubkit.corpus.sources import Origin
from hubkit.languages import base_language

NO_CONSENT, OTHER_LICENSE = "no_consent", "other_license"
CONVERSATION = "conversation"  # in place of its file's name
_CELLS_SAMPLED = 200
_ANSWERS_QUOTED = 4
_HIDDEN_CELLS = re.compile(r"column [A-Z]+ \((.+)\)", re.DOTALL)


class Findings(Record):
    """What selecting from some files of one source showed."""

    origin: int
    files: int = 0
    conversations: int = 0
    unused: dict[Worded, Worded] = {}  # the reason, by the name of a file or sheet
    columns: list[str] = []  # all that the files have, as they spell them
    left_out: list[str] = []
    personal: dict[str, str] = {}  # the kind of each kept column that is a person's
    skipped_rows: list[Omitted] = []  # by a reader, so in no shard
    omitted: list[Omitted] = []  # hidden parts, and the rows that were withheld here


def matches(column: str, patterns: Collection[str]) -> bool:
    """`*` stands for any characters. Forms put `?` and brackets in their headings, so those are themselves."""
    escaped = (re.sub(r"[?\[]", r"[\g<0>]", fold(pattern)) for pattern in patterns)
    # Readers take the underscores off a name such as `_status`, and "_*" must still not mean every column.
    return any(fnmatchcase(fold(column), re.sub(r"^_+(?=[^*_])", "", pattern)) for pattern in escaped)


def without_folders(name: str) -> str:
    """A file's name, after that of the archive that holds it. Folders are often named after people."""
    *folders, file = name.split("/")
    return "/".join([*[folder for folder in folders if suffix_of(folder) in ARCHIVES][:1], file])


@dataclass
class Selection:
    """Call it on each frame of one file, then `finish` it."""

    origin: Origin
    file: SourceFile
    notes: Notes
    findings: Findings
    group_column: str | None = None
    frames: int = 0
    consent: list[str] = field(default_factory=list)  # the columns that ask for it
    withheld: Counter[tuple[str, str]] = field(default_factory=Counter)  # rows, by reason and column
    answers: dict[tuple[str, str], dict[str, None]] = field(default_factory=dict)  # a few of their cells

    def __call__(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The frame with `_origin`, `_drop` and hubkit's own columns, and without those that nobody chose."""
        origin, settings = self.origin, self.origin.settings
        if patterns := [name for name in frame.columns if re.fullmatch(r"\*|\^.*\$", name)]:  # as Polars reads them
            frame = frame.rename({name: f"column {name}" for name in patterns})
        given = [name for name in frame.columns if not name.startswith("_")]
        self.findings.columns += [name for name in given if name not in self.findings.columns]
        frame = with_constants(frame, _origin=origin.number, _drop=None)
        if group := find_column(given, self.group_column):
            frame = frame.with_columns(_group_value=pl.col(group))
        frame = self._with_shown_source(frame)
        side = [name for name in given if name not in own_columns(settings.task)]
        if side or self.consent or settings.consent_column or {"variety", "license"} & set(given):
            frame = self._chosen(self._with_licenses(self._with_consent(self._with_metadata(frame), side), side), side)
        self.frames += 1
        stated = [
            pl.col(name).replace("", None).fill_null(value) if name in frame.columns else pl.lit(value).alias(name)
            for name, value in origin.columns.items()
        ]
        return frame.with_columns(stated) if stated else frame

    def finish(self) -> None:
        name, wanted, findings = self.file.name, self.origin.settings.consent_column, self.findings
        if wanted not in (None, NO_COLUMN) and self.frames and not self.consent and self.notes.table:
            raise HubkitError(
                "{name} has no column {wanted} for consent: add it, or give each source its own with --sources.",
                name,
                wanted,
            )
        for heading in (cells[1] for part in self.notes.removed_parts if (cells := _HIDDEN_CELLS.search(part.place))):
            if self._asks_for_consent(heading) or self._heads_licenses(heading):
                raise HubkitError(
                    "{name} hides its column {heading}, which says what may be published: show it.", name, heading
                )
        findings.files += bool(self.frames)
        findings.conversations += bool(self.frames and self.notes.conversation)
        findings.unused |= self.notes.unused
        parts = list(self.notes.removed_parts)
        for (reason, column), rows in self.withheld.items():
            parts.append(Omission(reason, f"{column} {' '.join(self.answers[reason, column])}".strip(), rows))
        for found, omissions in ((findings.skipped_rows, self.notes.skipped_rows), (findings.omitted, parts)):
            found += [Omitted(kind=kind, file=name, place=place, number=n) for kind, place, n in omissions if n]

    def _with_shown_source(self, frame: pl.DataFrame) -> pl.DataFrame:
        origin, name = self.origin, self.file.name
        if "source" in origin.settings.drop_column:
            unnamed = self.notes.conversation and not origin.named
            return with_constants(frame, source=CONVERSATION if unnamed else origin.about.name)
        shown = name if origin.public or origin.settings.keep_folders else without_folders(name)
        if (shown := CONVERSATION if self.notes.conversation else shown) == name:
            return frame
        if frame.height == 1 and frame.item(0, "source") == name:  # most small files, which are spared a query
            return with_constants(frame, source=shown)
        return frame.with_columns(pl.col("source").replace(name, shown))

    def _with_metadata(self, frame: pl.DataFrame) -> pl.DataFrame:
        settings = self.origin.settings
        if column := find_column(frame.columns, "domain"):
            frame = frame.with_columns(domain=column)
        if not (column := find_column(frame.columns, settings.variety_column or "variety")):
            return frame
        return frame.with_columns(variety=_by_answer(frame[column], lambda cell: self._variety(cell, column)))

    def _variety(self, cell: str, column: str) -> str | None:
        settings = self.origin.settings
        try:
            tag = variety_in_cell(cell, settings.language_code) if cell.strip() else None
        except ValueError as error:
            if settings.variety_column:
                raise HubkitError(
                    "{file}, column {column}: {error}, so correct that cell.", self.file.name, column, error
                ) from None
            return cell
        # The column may only happen to have this name: `Red` is a wine, and a language.
        return tag if settings.variety_column or base_language(tag or "") == settings.language_code else cell or None

    def _asks_for_consent(self, heading: str) -> bool:
        wanted = self.origin.settings.consent_column
        return wanted != NO_COLUMN and (fold(heading) == fold(wanted or "\0") or forms.asks_for_consent(heading))

    def _holds_consent(self, cells: pl.Series, others: list[str]) -> bool:
        question, _, choice = cells.name.rpartition("/")
        if self.origin.settings.consent_column == NO_COLUMN or (choice and question in others):
            return False  # KoboToolbox repeats each choice of a question as a column
        if self._asks_for_consent(cells.name):
            return not _is_rating(cells)
        return forms.holds_consent(cells.name, _sample(cells))

    def _heads_licenses(self, heading: str) -> bool:
        wanted = self.origin.settings.license_column
        return wanted != NO_COLUMN and (fold(heading) == fold(wanted or "\0") or forms.heads_licenses(heading))

    def _with_consent(self, frame: pl.DataFrame, side: list[str]) -> pl.DataFrame:
        name, wanted = self.file.name, self.origin.settings.consent_column
        texts = [column for column in side if frame.schema[column] == pl.String]
        named = find_column(side, wanted) if wanted != NO_COLUMN else None
        columns = [named] if named else [one for one in texts if self._holds_consent(frame[one], side)]
        if columns and self.frames and not self.consent and not wanted:
            raise HubkitError(
                "{name} asks for consent in the column {column}, which its first rows lack: "
                "name it with --consent-column to leave those rows out.",
                name,
                columns[0],
            )
        self.consent = columns or self.consent
        if not columns and (self.consent or (wanted not in (None, NO_COLUMN) and self.notes.table)):
            return self._withhold(
                frame, pl.repeat(True, frame.height, eager=True), NO_CONSENT, wanted or self.consent[0]
            )
        for column in columns:
            if forms.asks_for_refusal(column):
                raise HubkitError(
                    "In {name}, a yes under {column} would refuse consent: add a column in which yes means publish, "
                    "and name it with --consent-column, or give that option none.",
                    name,
                    column,
                )
            agreed = _by_answer(frame[column], partial(self._agreement, column))
            frame = self._withhold(frame, agreed.is_null(), NO_CONSENT, column, frame[column])
        for column in texts if not wanted else ():
            refused = frame[column].str.contains(forms.refusing_cell()).fill_null(False)
            frame = self._withhold(frame, refused, NO_CONSENT, column, frame[column])
        return frame

    def _agreement(self, column: str, answer: str) -> str | None:
        declared = fold(answer) in map(fold, self.origin.settings.consent_answer)
        return answer if declared or forms.is_clear_yes(answer, column) else None

    def _with_licenses(self, frame: pl.DataFrame, side: list[str]) -> pl.DataFrame:
        settings = self.origin.settings
        if settings.license_column == NO_COLUMN:
            return frame.drop("license", strict=False)
        candidates = [name for name in [*side, "license"] if frame.schema.get(name) == pl.String]
        stated = [
            frame[name]
            for name in candidates
            if self._heads_licenses(name) or forms.holds_licenses(name, _sample(frame[name]))
        ]
        for heading in self.consent:
            if terms := forms.license_agreed_to(heading):
                stated.append(pl.repeat(terms, frame.height, eager=True).alias(heading))
        columns = []
        for cells in stated:
            # Words that are no known licence are terms all the same, which only the licence `other` can carry.
            ids = _by_answer(cells, lambda cell: forms.stated_license(cell) or cell.strip() or None).alias("license")
            for name in ids.filter(frame["_drop"].is_null()).drop_nulls().unique(maintain_order=True):
                if fold(cells.name) == "license" and forms.stated_license(name):
                    check_combination([(msg("A row of {file}", self.file.name), name)], settings.license)
            unfit = _by_answer(ids, lambda name: conflict(name, settings.license)).is_not_null()
            frame = self._withhold(frame, unfit, OTHER_LICENSE, cells.name, ids)
            # In a form, such words may be anything, and nobody chose to publish them.
            columns.append(ids if fold(cells.name) == "license" else _by_answer(ids, _known_license))
        return frame.with_columns(license=pl.coalesce(columns)) if columns else frame

    def _withhold(
        self, frame: pl.DataFrame, rows: pl.Series, reason: str, column: str, cells: pl.Series | None = None
    ) -> pl.DataFrame:
        rows = rows & frame["_drop"].is_null()
        if not rows.any():
            return frame
        self.withheld[reason, column] += int(rows.sum())
        quoted = self.answers.setdefault((reason, column), {})
        if cells is not None and len(quoted) < _ANSWERS_QUOTED:
            answers = cells.filter(rows).fill_null("").unique(maintain_order=True).head(_ANSWERS_QUOTED - len(quoted))
            quoted |= dict.fromkeys(f"“{redact_text(answer)[:200]}”" for answer in answers)
        return frame.with_columns(frame["_drop"].set(rows, reason))

    def _chosen(self, frame: pl.DataFrame, side: list[str]) -> pl.DataFrame:
        origin, settings = self.origin, self.origin.settings
        published = set(map(fold, origin.published_columns))
        kept = [
            name for name in side if origin.public or fold(name) in published or matches(name, settings.keep_column)
        ]
        kept = [name for name in kept if not matches(name, settings.drop_column)]
        left_out = [name for name in side if name not in kept]
        self.findings.left_out += [
            name for name in left_out if name not in self.findings.left_out and fold(name) not in own_columns(None)
        ]
        if not (kept and settings.redact):
            return frame.drop(left_out)
        personal = personal_columns(frame, kept)
        frame = frame.drop(left_out)
        renamed = without_personal_names(frame)
        shown = dict(zip(frame.columns, renamed.columns, strict=True))
        self.findings.personal |= {shown[name]: kind for name, kind in personal.items()}
        return renamed


def _by_answer(cells: pl.Series, meaning: Callable[[str], str | None]) -> pl.Series:
    answers = cells.cast(pl.String).drop_nulls().unique(maintain_order=True)
    meanings = pl.Series(list(map(meaning, answers)), dtype=pl.String)
    return cells.cast(pl.String).replace_strict(answers, meanings, default=None, return_dtype=pl.String)


def _known_license(terms: str) -> str:
    return forms.stated_license(terms) or "other"


def _sample(cells: pl.Series) -> list[str]:
    return cells.filter(cells != "").head(_CELLS_SAMPLED).str.head(200).to_list()


def _is_rating(cells: pl.Series) -> bool:
    """Acceptability from 1 to 5 is no consent."""
    numbers = cells.filter(cells != "").cast(pl.Float64, strict=False)
    return bool(not numbers.has_nulls() and (numbers > 2).any())


def check_named_columns(origins: Sequence[Origin], findings: Sequence[Findings], settings: DatasetSettings) -> None:
    """A misspelt name must not pass for a choice."""

    def columns(origin: Origin | None = None) -> list[str]:
        found = (one for one in findings if origin is None or one.origin == origin.number)
        return list(dict.fromkeys(name for one in found for name in one.columns))

    def check(names: Sequence[str | None], among: list[str]) -> None:
        for name in names:
            if name and name != NO_COLUMN and "*" not in name and not any(matches(column, [name]) for column in among):
                raise HubkitError("No source has a column {name}: the columns are {among}.", name, ", ".join(among))

    side = [name for name in columns() if name not in own_columns(settings.task)]
    for wanted in settings.drop_column:
        if wanted != "source" and not any(matches(name, [wanted]) for name in side):
            raise HubkitError(
                "There is no column {wanted} to drop: those that can go are {side}.", wanted, ", ".join(side) or "-"
            )
    check([*settings.keep_column, settings.variety_column, settings.consent_column, settings.license_column], columns())
    if not settings.task:  # labelled data takes them by number too, and checks them as it reads
        check([settings.group_column, settings.split_column], columns())
    for origin in origins:
        own = origin.settings
        named = [*own.keep_column, own.consent_column, own.license_column]
        shared = [*settings.keep_column, settings.consent_column, settings.license_column]
        check([name for name in named if name not in shared], columns(origin))
