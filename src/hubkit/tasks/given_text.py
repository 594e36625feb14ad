"""The one text that a command gives to a model."""

from hubkit.core.errors import HubkitError

MAX_CHARACTERS = 1_000_000


def check_text(text: object, may_be_empty: bool = False) -> None:
    if not isinstance(text, str) or not (may_be_empty or text.strip()):
        raise HubkitError("There is no text to read: give one text, in quotes.")
    if len(text) > MAX_CHARACTERS:
        raise HubkitError("The text is over the limit of {limit:,} characters: give it in parts.", MAX_CHARACTERS)
    if text.encode(errors="replace").decode() != text:
        raise HubkitError("The text is not valid Unicode: set the terminal's encoding to UTF-8.")
