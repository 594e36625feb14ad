"""The docs name only commands, options and pages that exist."""

import re
import runpy
import shlex
from urllib.parse import unquote, urlsplit

import pytest
import typer
from pages import PAGES, ROOT, command_lines, tokens

from hubkit.cli.main import top_command

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def parse(words, whole=True):
    """Read a command line as hubkit does, without running it. One quoted in a sentence may lack its arguments."""
    command = top_command()
    while getattr(command, "commands", None) and words and not words[0].startswith("-"):
        _, command, words = command.resolve_command(typer.Context(command), words)
    known = {flag: option for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    for word, value in zip(words, [*words[1:], ""], strict=False):
        if word.startswith("--") and word != "--help":
            assert word in known, f"no option {word}"
            choices = (known[word].metavar or "").split("|")
            assert len(choices) == 1 or value in ("", *choices), f"{word} is one of {choices}"
    if whole and "--help" not in words:
        command.make_context("hubkit", list(words))


@each_page
def test_every_command_parses(page):
    for words in command_lines(page):
        parse(words)
    for token in tokens(page):
        if token.type == "code_inline" and re.match(r"hubkit [a-z-]", token.content):
            parse(shlex.split(token.content)[1:], whole=False)


@pytest.mark.parametrize(
    "line", ["trian a", "train a", "train a --out b --epoch 3", "train a --out b --size huge", "dataset make a"]
)
def test_a_wrong_command_is_noticed(line):
    with pytest.raises((AssertionError, typer.TyperException)):
        parse(line.split())


def anchors(page):
    found = list(tokens(page))
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_every_relative_link_resolves(page):
    links = [urlsplit(link) for token in tokens(page) if (link := token.attrs.get("href") or token.attrs.get("src"))]
    for link in (link for link in links if not link.scheme):
        target = page.parent / unquote(link.path) if link.path else page
        assert target.exists(), link.path
        assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()


def test_the_references_are_current():
    for name, page in runpy.run_path(str(ROOT / "docs" / "write_references.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == page(), "run python docs/write_references.py"
