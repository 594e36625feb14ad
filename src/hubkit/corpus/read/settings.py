"""How sources are read."""

from typing import Literal

from pydantic import Field, field_validator

from hubkit.core.messages import msg
from hubkit.core.settings import Bytes, Settings


class ReadSettings(Settings):
    text_column: str | None = Field(None, description="The column of a table that holds the text.")
    encoding: str | None = Field(None, description="The encoding of text files, such as cp1252; detected if not given.")
    text_rows: Literal["auto", "file", "paragraph", "line"] = Field(
        "auto", description="What counts as one document in a plain text file."
    )
    speakers: Literal["auto", "pseudonyms", "keep"] = Field(
        "auto", description="Whether speakers get pseudonyms; auto gives them in chats and interviews, not in plays."
    )
    subset: str | None = Field(None, description="The subset (configuration) of a Hub dataset to read.")
    max_download: Bytes = Field(2_000_000_000, description="The most bytes taken from one URL or Hub dataset.")
    max_expansion: int = Field(200, ge=1, description="How many times its own size a compressed file may unpack to.")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(msg("{name} is not an encoding such as utf-8, cp1252 or utf-16", repr(name))) from None
        return name
