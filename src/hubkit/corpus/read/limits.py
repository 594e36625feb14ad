"""The sizes past which input is refused, so that no file can exhaust memory or disk."""

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg

MAX_ROW = 32_000_000  # characters in one line or cell
MAX_COLUMNS = 1_000
MAX_WHOLE = 100_000_000  # bytes of a format that is parsed whole
MAX_ELEMENTS = 2_000_000  # tags, JSON containers or spreadsheet cells held at once; each costs hundreds of bytes
MAX_ARCHIVE_DEPTH = 3
MAX_MEMBERS = 200_000
FREE_EXPANSION = 50_000_000  # small files compress by any ratio, harmlessly

BLOCK = 4_000_000  # characters read at a time
FRAME = 16_000_000  # bytes


class Unusable(HubkitError):
    """A file that gives no text. A build names it with `reason`, and goes on."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(msg("{name} cannot be used: {reason}.", name, reason))
        self.name, self.reason = self.args = name, reason  # unpickling calls the class with `args`


def check_expansion(name: str, packed: int, unpacked: int, ratio: int) -> None:
    if unpacked > max(FREE_EXPANSION, packed * ratio):
        raise HubkitError(
            "{name} unpacks to more than {ratio} times its size: unpack it yourself, or raise --max-expansion.",
            name,
            ratio,
        )


def check_whole(name: str, size: int, elements: int = 0) -> None:
    if size > MAX_WHOLE or elements > MAX_ELEMENTS:
        raise HubkitError(
            "{name} is past the limit of {limit} MB or {max_elements:,} elements for its format: "
            "split it, or save it as JSONL, CSV or plain text.",
            name,
            MAX_WHOLE // 10**6,
            MAX_ELEMENTS,
        )


def check_columns(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise HubkitError("{name} has more than {limit:,} columns: keep the ones that you need.", name, MAX_COLUMNS)


def row_too_long(place: str) -> HubkitError:
    return HubkitError(
        "{place} is longer than the limit of {limit} million characters a row: split it.", place, MAX_ROW // 10**6
    )
