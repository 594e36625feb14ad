"""The project's Markdown pages, as the tests of the docs read them."""

import shlex
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md")), ROOT / "benchmarks" / "README.md"]


def tokens(page):
    for block in MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8")):
        yield block
        yield from block.children or []


def blocks(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def command_lines(page):
    """The words of each line in the page's shell blocks, up to a pipe or a redirection."""
    for block in blocks(page, "", "sh", "bash", "console"):
        for line in block.replace("\\\n", " ").splitlines():
            if "hubkit " in line:
                words = shlex.split(line.removeprefix("$ "), comments=True)
                end = next((at for at, word in enumerate(words) if word in ("|", ">", "&", "&&")), len(words))
                start = next((at for at, word in enumerate(words) if "=" not in word), 0)  # past any variables
                if words[start : start + 1] == ["hubkit"]:
                    yield words[start + 1 : end]
