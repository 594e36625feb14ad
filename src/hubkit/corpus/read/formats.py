"""Which reader takes which suffix. Each is named, not imported, so that a parser loads only when it is needed."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

# Each gives frames of strings.
TABLES = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "grids:read_delimited"),
    **dict.fromkeys([".xlsx", ".xlsm"], "spreadsheets:read_spreadsheet"),
    **dict.fromkeys([".jsonl", ".ndjson"], "records:read_json_lines"),
    ".json": "records:read_json",
    **dict.fromkeys([".parquet", ".pq"], "parquet:read_parquet"),
}

# Each gives documents, as strings whose paragraphs are parted by an empty line. Plain text is streamed instead.
PLAIN = {"", ".txt", ".text"}
DOCUMENTS = {
    **dict.fromkeys([".md", ".markdown"], "markdown:read_markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html:read_html"),
    **dict.fromkeys([".xml", ".tei"], "xml:read_xml"),
    ".docx": "docx:read_docx",
    ".odt": "odt:read_odt",
    ".epub": "epub:read_epub",
    ".pdf": "pdf:read_pdf",
    **dict.fromkeys([".srt", ".vtt"], "subtitles:read_subtitles"),
}
WITH_NAMED_FIELDS = {".jsonl", ".ndjson", ".json", ".parquet", ".pq"}
KNOWN = {*TABLES, *DOCUMENTS, *PLAIN} - {""}


def load_reader(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(":")
    return getattr(import_module(f"hubkit.corpus.read.{module}"), function)
