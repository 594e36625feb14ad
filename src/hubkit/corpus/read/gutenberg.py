"""Taking Project Gutenberg's header, credits and licence off a book."""

import re
from collections.abc import Iterable, Iterator

_START = re.compile(r"\*\*\* ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*+", re.IGNORECASE)
_END = re.compile(
    r"^[ \t]*(?:\*\*\* ?END OF (?:THE|THIS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg)",
    re.IGNORECASE | re.MULTILINE,
)
_CREDITS = re.compile(r"\A\s*(?:(?:Produced by|E-?text prepared by|Note: Project Gutenberg)(?:.+\n)+\s*)+")
_EMPHASIS = re.compile(r"_(?<!\w_)([^_]{1,2000})_")
_PICTURE = re.compile(r"\[(?:Illustration|Ilustración|Imagen)[^\]]{0,500}\]")


def without_gutenberg(blocks: Iterable[str]) -> Iterator[str]:
    """Runs of paragraphs with only the books left in them. Any other text passes unchanged."""
    in_book = in_licence = False
    for block in blocks:
        marked = "GUTENBERG" in block or "Gutenberg" in block
        parts = _START.split(block) if marked else [block]
        for position, part in enumerate(parts):
            if position:
                in_book, in_licence = True, False
                part = _CREDITS.sub("", part)
            elif len(parts) > 1 and not in_book:
                # The header opens by naming the project; whatever came before it is someone else's text.
                part = re.split(r"(?im)^.*Project Gutenberg", part, maxsplit=1)[0]
            if in_licence:
                continue
            end = _END.search(part) if marked and (in_book or "***" in part) else None
            part = part[: end.start()] if end else part
            yield _PICTURE.sub("", _EMPHASIS.sub(r"\1", part)) if in_book else part
            in_licence = end is not None
