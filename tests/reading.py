"""Shared by the tests of the readers."""

import io
import zipfile

import polars as pl

from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.settings import ReadSettings


def read_file(path, **options):
    return pl.concat(read_documents(SourceFile.at(path), ReadSettings.parse(options)), how="diagonal")


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, name, content, **options):
    return read_file(saved(folder, name, content), **options)


def texts(folder, name, content, **options):
    return read(folder, name, content, **options)["text"].to_list()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read_noting(path, settings=None, **options):
    """The frame, and what the reader noted beside it."""
    notes = Notes()
    frames = read_documents(SourceFile.at(path), settings or ReadSettings.parse(options), notes)
    return pl.concat(frames, how="diagonal"), notes
