"""Chats and transcripts, with their speakers as pseudonyms."""

from collections.abc import Iterator

from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.settings import ReadSettings


def read_conversation(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str] | None:
    """The file's documents, or None where it is no conversation."""
    return None
