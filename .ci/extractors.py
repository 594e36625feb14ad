"""How `pybabel extract` finds hubkit's English. pyproject.toml maps files to these functions."""

import ast
import re

import yaml
from pydantic_core import PydanticKnownError

from hubkit.cli.help import NOTED, TYPER_ERRORS
from hubkit.cli.main import COMMANDS, load_command, top_command
from hubkit.core.messages import plural_forms

# Each of these takes a template and its values.
TAKES_TEMPLATE = {"msg", "say", "print_message", "_tell", "HubkitError", "CheckFailed", "Diverged", "WorkerLost"}
CARD_KEY = re.compile(r"[a-z_.]+")  # in `cards`, a `Wording` is also called `say`

# These reach `msg` as data: from a manifest, the system or a library.
STORED_WORDS = [
    *("dataset", "model", "tokenizer", "teacher", "base model"),
    *("beam search", "greedy", "copying the input", "most frequent tag", "word overlap"),
    *("beats copying the input", "beats word frequencies", "has not collapsed"),
    *("reloads in plain torch", "reloads in stock transformers"),
]
SYSTEM_ERRORS = [
    *("File name too long", "File too large", "Is a directory", "No such file or directory", "Not a directory"),
    *("Permission denied", "Read-only file system"),
]
PYDANTIC_ERRORS = {
    **dict.fromkeys(["bool_parsing", "bool_type", "dict_type", "finite_number", "float_parsing", "float_type"]),
    **dict.fromkeys(["int_from_float", "int_parsing", "int_type", "list_type", "string_type"]),
    "greater_than": {"gt": 0},
    "greater_than_equal": {"ge": 0},
    "less_than": {"lt": 0},
    "less_than_equal": {"le": 0},
    "literal_error": {"expected": ""},
    "model_type": {"class_name": ""},
    "multiple_of": {"multiple_of": 0},
    "string_pattern_mismatch": {"pattern": ""},
}
TYPER_HELP = ["Usage:", "Arguments", "Options", "Commands", "Show this message and exit."]


def calls(source):
    """Each call that has arguments, with the name of what it calls."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and node.args:
            yield getattr(node.func, "id", None), node


def branches(node):
    """The expressions that `a if b else c` or `a or b` may give."""
    if isinstance(node, ast.IfExp):
        return [*branches(node.body), *branches(node.orelse)]
    return [leaf for value in node.values for leaf in branches(value)] if isinstance(node, ast.BoolOp) else [node]


def messages(file, *_, **options):
    for name, call in calls(file.read()):
        texts = [node.value for node in branches(call.args[0]) if isinstance(node, ast.Constant)]
        for text in texts if name in TAKES_TEMPLATE else []:
            one, other = plural_forms(text) if call.args[1:] else (text, text)
            if other != text:
                yield call.lineno, "ngettext", (one, other), []
            elif not (name == "say" and CARD_KEY.fullmatch(text)):
                yield call.lineno, "gettext", text, []


def messages_and_data(file, *_, **options):
    yield from messages(file)
    pydantic = [PydanticKnownError(kind, values).message_template for kind, values in PYDANTIC_ERRORS.items()]
    yield from _entries([*STORED_WORDS, *SYSTEM_ERRORS, *TYPER_ERRORS, *pydantic])


def commands(command):
    yield command
    for subcommand in getattr(command, "commands", {}).values():
        yield from commands(subcommand)


def help_pages(*_, **options):
    """From the commands themselves, since most options are made from the fields of settings."""
    yield from _entries([*TYPER_HELP, "[required]", "[default: {value}]"])
    for command in (inner for top in [top_command(), *map(load_command, COMMANDS)] for inner in commands(top)):
        texts = [command.help, command.epilog, *(parameter.help for parameter in command.params)]
        yield from _entries(NOTED.fullmatch(text)[1] for text in texts if text)


def phrases(file, *_, **options):
    """A phrase's key is its context."""
    for key, text in yaml.load(file, yaml.BaseLoader).items():
        yield (0, "pgettext", (key, text), []) if isinstance(text, str) else (0, "npgettext", (key, *text), [])


def _entries(texts):
    return ((0, "gettext", text, []) for text in texts if text)
