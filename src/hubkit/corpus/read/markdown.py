"""Markdown, by way of the page that it renders to."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from hubkit.core.errors import HubkitError
from hubkit.corpus.read.files import SourceFile, whole_text
from hubkit.corpus.read.html import html_prose
from hubkit.corpus.read.limits import check_whole
from hubkit.corpus.read.markup import count_comments
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.plain import join_wraps, wrap_width
from hubkit.corpus.read.settings import ReadSettings

MAX_NESTING = 100
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w\"#-][^\n]*[:=]).*?\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
# Code, which may show a comment's marks; a comment, which may span paragraphs; or a link's title used as a comment.
_COMMENT = re.compile(
    r"""(`[^`\n]{1,200}`)|<!--(?s:.*?)(?:-->|(\Z))|^ {0,3}\[[^\]\n]{0,40}\]: *(?:#|<>) +["'(].*""", re.M
)
_FOOTNOTE_MARK = re.compile(r"\[\^\w{1,40}\]:?")


def read_markdown(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    text = _FOOTNOTE_MARK.sub("", _FRONT_MATTER.sub("", whole_text(file, settings).replace("\0", "")))
    text = re.sub(r"(?m)^(#{1,6}|[-*>])\xa0", r"\1 ", text)  # as pasted from a web page

    def without_comment(found: re.Match[str]) -> str:
        if found.lastindex:
            return found[0]
        count_comments(notes, 1)
        return ""

    if "<!--" in text or "]:" in text:
        text = _COMMENT.sub(without_comment, text)
    # Each of these makes a few tokens, which are far heavier than XML's elements.
    check_whole(file.name, len(text), 5 * sum(map(text.count, "\n*_[`|>")))
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    # Laws and letters indent their paragraphs, and do not mean code by it.
    tokens = parser.disable("code").parse(text)
    if deep := [token for token in tokens if token.level >= MAX_NESTING - 1 and token.map]:
        raise HubkitError(
            "{file}, line {line}, is nested too deeply: flatten it.", file.name, (deep[0].map or [0])[0] + 1
        )
    prose = html_prose(parser.renderer.render(tokens, parser.options, {}), file.name, notes)
    width = wrap_width(prose)
    yield "\n\n".join(join_wraps(paragraph, width) for paragraph in prose.split("\n\n")) if width else prose


def markdown_tables(file: SourceFile, settings: ReadSettings) -> list[list[list[str]]]:
    found = re.findall(r"(?m)(?:^.*\|.*\n)+", text + "\n") if "|" in (text := whole_text(file, settings)) else []
    return [[[cell.strip() for cell in line.split("|")] for line in table.splitlines()] for table in found]
