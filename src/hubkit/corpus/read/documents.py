"""Any file as frames of documents, the long ones cut into rows that the Hub's viewer can show."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import polars as pl
from xxhash import xxh3_64_hexdigest

from hubkit.core.formats import (
    PLAIN,
    UNKNOWN,
    load_function,
)
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.corpus.names import distinct_names, fold
from hubkit.corpus.read.conversations import OPENING, read_conversation, with_conversations, with_conversations_in_cells
from hubkit.corpus.read.files import SourceFile, line_blocks
from hubkit.corpus.read.limits import BLOCK, Unusable
from hubkit.corpus.read.notes import Notes, omit, quoted
from hubkit.corpus.read.plain import read_plain, without_gutenberg
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.table_layout import as_table, refuse_form
from hubkit.corpus.read.tables import (
    TEXT_NAMES,
    UNNAMED,
    above_sentences,
    find_text_column,
    lacks_header,
    names_the_text,
    read_table,
    say_header,
    stands_out,
)
from hubkit.languages import pack_path

_SAVE_AS = {
    ".doc": "docx",
    ".rtf": "docx",
    ".pages": "docx",
    ".xls": "xlsx",
    ".ods": "xlsx",
    ".rar": "zip",
    ".7z": "zip",
}

LONGEST = 20_000  # characters
SHORTEST = 5_000

ENOUGH_TO_TELL = 5_000  # characters


def read_documents(file: SourceFile, settings: ReadSettings, notes: Notes | None = None) -> Iterator[pl.DataFrame]:
    """Frames of strings: `text`, `source`, `_document`, then the file's other columns.

    A long document is cut into rows that share `_document`. A row without text is kept, as "", to be counted.
    `Unusable` is raised before any frame, or not at all.
    """
    empty = True
    for frame in _frames(file, settings, notes):
        if frame.height:
            if empty and (warning := encoding_warning(frame["text"], getattr(settings, "language", None))):
                say("Warning: {file} {warning}.", file.name, warning)
            empty = False
            yield frame
    if empty:
        raise Unusable(file.name, msg("it has no text"))


def _frames(file: SourceFile, settings: ReadSettings, notes: Notes | None) -> Iterator[pl.DataFrame]:
    kept = notes or Notes()
    if file.format is PLAIN or file.suffix == f".{getattr(settings, 'language', '')}":  # corpus.es, as OPUS names it
        return _from_text(file, settings, notes)
    if (conversation := read_conversation(file, settings, kept)) is not None:
        return _from_documents(conversation, file, kept)
    if file.is_table:
        return _from_table(file, settings, notes)
    if file.format is not UNKNOWN:
        documents = load_function(file.format.reader)(file, settings, kept)
        documents = _unless_form(documents, file, settings)
        return _from_documents(with_conversations(documents, file, settings, kept), file, kept)
    advice = (
        msg("save it as {format}", _SAVE_AS[file.suffix])
        if file.suffix in _SAVE_AS
        else msg("if it is plain text, name it .txt")
    )
    raise Unusable(file.name, msg("hubkit does not read {suffix} files; {advice}", file.suffix, advice))


def with_constants(frame: pl.DataFrame, **values: str | int | None) -> pl.DataFrame:
    """As `with_columns` of literals, whose query costs more than the rest of reading a small file."""
    added = {
        name: pl.Series(name, [value], pl.Int32 if isinstance(value, int) else pl.String).new_from_index(0, len(frame))
        for name, value in values.items()
    }
    return pl.DataFrame([*(frame.to_dict() | added).values()])


def _text_frame(texts: list[str], file: SourceFile, **constants: str) -> pl.DataFrame:
    return with_constants(pl.Series("text", texts, pl.String).to_frame(), source=file.name, **constants)


def _unless_form(documents: Iterable[str], file: SourceFile, settings: ReadSettings) -> Iterator[str]:
    for number, document in enumerate(documents):
        if not number:
            refuse_form(file, settings, document)
        yield document


def _from_text(file: SourceFile, settings: ReadSettings, notes: Notes | None) -> Iterator[pl.DataFrame]:
    """A text file is opened once, to see what it is and to read it as prose."""
    blocks, kept = (block for _, block in line_blocks(file, settings)), notes or Notes()
    first = next(blocks, "")
    if file.format is PLAIN:
        if settings.text_rows == "auto" and (table := as_table(file, first[:OPENING], settings.text_column)):
            return _from_table(table, settings, notes)
        if (conversation := read_conversation(file, settings, kept, first)) is not None:
            return _from_documents(conversation, file, kept)
    return _from_plain(chain([first], blocks), file, settings)


def _from_plain(lines: Iterator[str], file: SourceFile, settings: ReadSettings) -> Iterator[pl.DataFrame]:
    one_document, runs = read_plain(lines, settings)
    if not one_document:
        yield from (_in_pieces(_text_frame(texts, file)) for texts in runs)
        return
    document = None
    for pieces in cut_stream(map("\n\n".join, runs)):
        document = document or xxh3_64_hexdigest(pieces[0].encode())  # the rest is not read yet
        yield _text_frame(pieces, file, _document=document)


def _from_documents(documents: Iterable[str], file: SourceFile, notes: Notes) -> Iterator[pl.DataFrame]:
    def frame_of(texts: list[str]) -> pl.DataFrame:
        frame = _in_pieces(_text_frame(texts, file))
        # In a longer export a stretch of talk may have grown. It is no near copy of its old self, but shares its split.
        opening = pl.col("text").str.extract("^(.*)")
        return frame.with_columns(_may_have_grown=True, _document=opening) if notes.conversation else frame

    waiting: list[str] = []
    size = 0
    for number, document in enumerate(documents, 1):
        if text := "\n\n".join(part.strip() for part in without_gutenberg([document])).strip():
            waiting.append(text)
            if (size := size + len(text)) > BLOCK:
                yield frame_of(waiting)
                waiting, size = [], 0
        else:
            omit(notes.skipped_rows, "empty", msg("document {number}", number))
    yield frame_of(waiting)


def _from_table(file: SourceFile, settings: ReadSettings, notes: Notes | None) -> Iterator[pl.DataFrame]:
    if notes:
        notes.table = True
    header = True if file.format.kind == "records" else getattr(settings, "header", None)
    frames = read_table(file, settings, header is not False, notes)
    first = next(frames, None)
    if header is None and (first is None or not _has_header(first, file.name, settings.text_column, notes or Notes())):
        frames = read_table(file, settings, header=False, notes=notes)
        header_only, first = first is None, next(frames, None)
        if header_only and first is not None and not lacks_header(list(first.row(-1)), settings.text_column):
            return
    if first is None:
        return
    column = find_text_column(first, file.name, settings.text_column)
    if first.width > 1 and not settings.text_column and fold(column) not in TEXT_NAMES:
        say("{file}: the text is taken from the column {column}. Name another with --text-column.", file.name, column)
    # Records and sheets made by several people spell the one column in several ways.
    spellings = TEXT_NAMES if not settings.text_column and fold(column) in TEXT_NAMES else (fold(column),)
    for frame in chain([first], frames):
        rows = _standard_columns(frame, column, spellings, file.name)
        yield _in_pieces(rows.with_columns(with_conversations_in_cells(rows["text"], file, settings, notes or Notes())))


def _has_header(frame: pl.DataFrame, name: str, wanted: str | None, notes: Notes) -> bool:
    """Whether the frame's names are not its first row. The user is told of a guess."""
    names, columns = frame.columns, frame.head(1000).get_columns()
    if names_the_text(names, wanted):
        return True
    evident = frame.width > 1 and not UNNAMED.fullmatch(wanted or "") and any(map(stands_out, columns))
    if lacks_header(names, wanted):
        if not evident:
            return False
    elif evident:
        return True
    likely = evident or any(map(above_sentences, columns)) or names[0].endswith(("?", ":"))
    if frame.width == 1 and not likely:
        say(
            "{name}: the first row, {value}, is taken for text. If it is a header, give --header.", name, quoted(*names)
        )
        return False
    say_header(name, names)
    if frame.width == 1 or not likely:
        omit(notes.skipped_rows, "title", quoted(*names))
    return True


def _standard_columns(frame: pl.DataFrame, text_column: str, spellings: tuple[str, ...], name: str) -> pl.DataFrame:
    texts = [column for column in frame.columns if fold(column) in spellings]
    texts.sort(key=lambda column: column != text_column)
    sources = [column for column in frame.columns if fold(column) == "source" and column not in texts][:1]
    text = pl.Series("text", [None] * frame.height, pl.String)
    for column in texts:
        text = text.zip_with(text.is_not_null(), frame[column])
    own = [frame[column].replace("", None) for column in sources]
    source = own[0].fill_null(name) if own else pl.repeat(name, frame.height, eager=True)
    others = [
        series
        for series in frame.iter_columns()
        if series.name not in sources
        and not _is_margin(series)
        and not (series.name in texts and (series.is_null() | (series == text)).all())
    ]
    # Names that open with an underscore are the build's own, and are neither redacted nor written.
    names = distinct_names(["text", "source", *(series.name.lstrip("_") for series in others)])
    return pl.DataFrame(dict(zip(names, [text.fill_null(""), source, *others], strict=True)))


def _is_margin(column: pl.Series) -> bool:
    """An empty column without a name, such as the one to the left of a table."""
    return bool(UNNAMED.fullmatch(column.name) and (column == "").all())


def _in_pieces(frame: pl.DataFrame) -> pl.DataFrame:
    texts = frame["text"]
    ids = pl.Series("_document", list(map(xxh3_64_hexdigest, texts.cast(pl.Binary).to_list())), pl.String)
    frame = frame.insert_column(2, ids)
    long = (texts.str.len_bytes() > LONGEST).arg_true()
    if long.is_empty():
        return frame
    pieces = [cut(text) for text in texts.gather(long)]
    counts = np.ones(frame.height, np.int64)
    counts[long.to_numpy()] = list(map(len, pieces))
    rows = pl.Series(np.repeat(np.arange(frame.height), counts), dtype=long.dtype)
    opens = rows.is_first_distinct()
    frame = frame[rows]
    places = rows.is_in(long.implode()).arg_true()
    frame = frame.with_columns(frame["text"].scatter(places, list(chain.from_iterable(pieces))))
    # Another long cell (the page's HTML, say) stays with the first piece, or the output would grow as its square.
    others = [pl.nth(position) for position in range(3, frame.width)]
    return frame.with_columns(pl.when((cell.str.len_bytes() <= LONGEST) | opens).then(cell) for cell in others)


def cut(text: str) -> list[str]:
    pieces, start = [], 0
    while len(text) - start > LONGEST:
        end = _best_end(text, start + SHORTEST, min(start + LONGEST, len(text) - SHORTEST // 5))
        pieces.append(text[start:end].rstrip().lstrip("\n"))
        start = end
    return [piece for piece in (*pieces, text[start:].lstrip("\n")) if piece] or [""]


def _best_end(text: str, first: int, last: int) -> int:
    window = text[first:last]
    for mark in ("\n\n", "\n", ". ", "。", " "):
        parts = window.split(mark)[:-1]
        if parts:
            # After the longest paragraph, not at a count: two editions of a book then fall into the same pieces,
            # and are found as duplicates.
            lengths = list(map(len, parts))
            taken = lengths.index(max(lengths)) + 1
            return first + sum(lengths[:taken]) + taken * len(mark)
    return last


def cut_stream(blocks: Iterable[str]) -> Iterator[list[str]]:
    """The pieces of one document that arrives as runs of paragraphs."""
    rest = ""
    for block in blocks:
        if re.search(r"\S", block):
            *pieces, rest = cut(f"{rest}\n\n{block}" if rest else block)
            if pieces:
                yield pieces
    if rest:
        yield [rest]


def encoding_warning(texts: pl.Series, language: str | None) -> str | None:
    sample = "\n".join(text[:5000] for text in texts.slice(0, 2000).to_list())
    if "\ufffd" in sample:
        return msg("holds the mark \ufffd, where an earlier conversion lost a letter: look for a better copy")
    if sum(map(sample.count, ("Ã±", "Ã¡", "Ã©", "Ã³", "Ãº", "Ã§", "â€"))):
        return msg("holds pairs such as Ã± for ñ: check --encoding, and look at the samples in the card")
    if len(sample) >= ENOUGH_TO_TELL and sample.isascii() and (path := pack_path(language, "accents.txt")):
        letters = path.read_text(encoding="utf-8").strip()
        return msg(
            "has none of the letters {letters}: its accents may have been stripped, or it is in another language",
            letters,
        )
    return None
