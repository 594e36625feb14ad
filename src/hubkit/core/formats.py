"""The file formats that hubkit reads. A format is one reader and one line of `FORMATS`.

Readers are named, not imported, so that a parser loads only when it is needed.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import Any, Literal

ARCHIVES = {".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz"}
COMPRESSIONS = {".gz": "gzip", ".gzip": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd", ".zstd": "zstd"}
CONLL = {".conll", ".conllu", ".iob", ".iob2", ".bio"}  # read only as labelled data, as BRAT's .ann is

_COMPRESSED_NAME = re.compile(f"({'|'.join(map(re.escape, COMPRESSIONS))})$")


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    # `module:function`, in corpus/read/ unless the module has a dot. What it is called with, and yields:
    #   documents         (file, settings, notes) -> strings, whose paragraphs are parted by an empty line
    #   grid and records  (file, settings, header, notes) -> frames of strings; only a grid may lack a header
    #   plain             nothing: plain text is streamed, since it may turn out to be a table or a chat
    reader: str
    kind: Literal["documents", "grid", "records", "plain"] = "documents"
    by_line: bool = False  # the first lines of a file can be read without the rest
    tables: str | None = None  # (file, settings) -> the cells of a document's tables, by which a form is refused
    joins_lines: bool = False  # its reader does, so a conversation's turns must be parted again
    edited: bool = False  # books, editions and wikis, whose speakers are public


PLAIN = Format((".txt", ".text", ""), "", "plain", by_line=True)
JSON = Format((".json",), "records:read_json", "records")
PARQUET = Format((".parquet", ".pq"), "parquet:read_parquet", "records")
HTML = Format((".html", ".htm", ".xhtml"), "html:read_html", tables="html:html_tables")
SUBTITLES = Format((".srt", ".vtt"), "subtitles:read_subtitles")

FORMATS = [
    *(PLAIN, JSON, PARQUET, HTML, SUBTITLES),
    Format((".csv", ".tsv", ".tab"), "grids:read_delimited", "grid", by_line=True),
    Format((".xlsx", ".xlsm"), "spreadsheets:read_spreadsheet", "grid"),
    Format((".jsonl", ".ndjson"), "records:read_json_lines", "records", by_line=True),
    Format((".md", ".markdown"), "markdown:read_markdown", tables="markdown:markdown_tables", joins_lines=True),
    Format((".xml", ".tei"), "xml:read_xml", edited=True),
    Format((".docx",), "docx:read_docx", tables="docx:docx_tables"),
    Format((".odt",), "odt:read_odt", tables="odt:odt_tables"),
    Format((".epub",), "epub:read_epub", edited=True),
    Format((".pdf",), "pdf:read_pdf", joins_lines=True),
]
UNKNOWN = Format((), "")


@lru_cache(maxsize=64)  # each reader asks again
def suffix_of(name: str) -> str:
    """The format's suffix in lower case, under any compression: `.jsonl` for `A.JSONL.gz`."""
    return PurePosixPath(_COMPRESSED_NAME.sub("", name.lower())).suffix


def format_of(suffix: str) -> Format:
    return next((one for one in FORMATS if suffix in one.suffixes), UNKNOWN)


def known_suffixes() -> set[str]:
    return {suffix for one in FORMATS for suffix in one.suffixes if suffix}


def load_function(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(":")
    return getattr(import_module(module if "." in module else f"hubkit.corpus.read.{module}"), function)
