"""The English messages in the source, written as the keys of a pack's `messages.yaml`.

`python tests/message_templates.py es` lists what that pack lacks, and what it has that the source no longer does.
"""

import ast
import re
import sys
from functools import cache
from itertools import count
from pathlib import Path

import hubkit
from hubkit.cli.main import COMMANDS, load_command
from hubkit.languages import pack_path
from hubkit.messages import PLACEHOLDER, read_catalogue

SOURCE = Path(hubkit.__file__).parent
# Of these, only the help is translated: their messages are for maintainers and CI, or cards.yaml words what they write.
NOT_COVERED = (
    *("community/", "cli/community.py", "hub/jobs.py", "hub/store.py"),
    *(f"cards/{name}.py" for name in ("data_figures", "figures", "introduction", "licenses", "snippets", "usage")),
)
FORMATTED = "evaluation/phrases.py"  # its strings name their values, for `str.format`
FROM_LIBRARIES = ("typer", "pydantic", "system", "numbers")  # sections whose English is not in hubkit's source
_PROSE = re.compile(r"[A-Za-z]{2,}[,:]? [a-z]{2,}|\} [a-z]{3,}|[A-Za-z]{3,}:? \{")
# What these take is a pattern or a piece of another text, and is never shown.
_MATCHING = {"compile", "search", "match", "fullmatch", "sub", "findall", "partition", "removeprefix", "startswith"}


def _template(parts):
    numbers = count()

    def written(part):
        if isinstance(part, ast.Constant):
            return str(part.value)
        grouped = isinstance(part, ast.FormattedValue) and part.format_spec and "," in ast.unparse(part.format_spec)
        return f"{{{next(numbers)}{':,' if grouped else ''}}}"

    return "".join(map(written, parts))


def _numbered(template):
    numbers = count()
    return re.sub(r"\{[^{}]*\}", lambda _: f"{{{next(numbers)}}}", template)


def _parts(node):
    """The pieces of a string, an f-string or a sum of them."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return [*_parts(node.left), *_parts(node.right)]
    return node.values if isinstance(node, ast.JoinedStr) else [node]


def _is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _called(node):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", None))


def _strings(node, shown=False):
    """Each template, and whether it must be translated."""
    name, children = _called(node), list(ast.iter_child_nodes(node))
    if (isinstance(node, ast.Expr) and _is_text(node.value)) or name in _MATCHING:
        return
    if isinstance(node, ast.Compare):
        return
    if name == "split" and _is_text(node.func.value):  # a list of words
        return
    if any(map(_is_text, parts := _parts(node))):
        template = _template(parts)
        yield template, bool(_PROSE.search(template) or (shown and re.search("[a-z]{3}", template)))
        children = [getattr(part, "value", None) if isinstance(part, ast.FormattedValue) else part for part in parts]
        children = [child for child in children if not isinstance(child, ast.Constant)]
    elif name in ("print_table", "Table") and node.args and isinstance(node.args[0], ast.List):
        header = [part for cell in node.args[0].elts for part in (ast.Constant(" | "), *_parts(cell))][1:]
        yield _template(header), True
        children.remove(node.args[0])
    for child in children:
        yield from _strings(child, shown=name in ("say", "track", "follow", "results") and child is node.args[0])


def commands(command):
    yield command
    for subcommand in getattr(command, "commands", {}).values():
        yield from commands(subcommand)


@cache
def templates():
    """Every string of the source, and those that volunteers may meet with the file of each."""
    every, needed = set(), {}
    for path in sorted(SOURCE.rglob("*.py")):
        name = path.relative_to(SOURCE).as_posix()
        for template, shown in _strings(ast.parse(path.read_bytes())):
            template = _numbered(template) if name == FORMATTED else template
            every.add(template)
            if shown and not name.startswith(NOT_COVERED):
                needed.setdefault(template, name)
    for command in (inner for name in COMMANDS for inner in commands(load_command(name))):
        texts = [command.help, *(parameter.help for parameter in command.params)]
        for text in filter(None, (re.sub(r" ?\[(default: .*|required)\]$", "", text or "") for text in texts)):
            every.add(text)
            needed.setdefault(text, "help")
    listed = Path(__file__).with_name("not_messages.txt").read_text(encoding="utf-8").splitlines()
    openings = tuple(line.removesuffix("*") for line in listed if line.endswith("*"))
    return every, {text: file for text, file in needed.items() if text not in listed and not text.startswith(openings)}


def missing(catalogue):
    known = {english for entries in catalogue.values() for english in entries}
    return {template: file for template, file in templates()[1].items() if template not in known}


def stale(catalogue):
    """An entry with no word of its own, such as "{0}; {1}", only joins others."""
    own = (english for section, entries in catalogue.items() if section not in FROM_LIBRARIES for english in entries)
    worded = (english for english in own if re.search(r"\w", PLACEHOLDER.sub("", english)))
    return [english for english in worded if english not in templates()[0]]


if __name__ == "__main__":
    import json

    pack = read_catalogue(pack_path(sys.argv[1], "messages.yaml"))
    for english, file in missing(pack).items():
        print(f'  {json.dumps(english, ensure_ascii=False)}: ""  # missing, from {file}')
    for english in stale(pack):
        print(f"# stale: {json.dumps(english, ensure_ascii=False)}")
