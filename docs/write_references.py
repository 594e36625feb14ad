"""Write commands.md and recipe-reference.md from the code: `python docs/write_references.py`."""

import json
from pathlib import Path

import typer

from hubkit.cli.main import COMMANDS, load_command
from hubkit.recipe import Recipe

NOTE = "Written from the code by `python docs/write_references.py`."


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    cells = [[cell.replace("|", r"\|").replace("<", r"\<") for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def leaves(command, name):
    if not getattr(command, "commands", None):
        yield name, command
    for inner, subcommand in getattr(command, "commands", {}).items():
        yield from leaves(subcommand, f"{name} {inner}")


def command_section(name, command):
    context = typer.Context(command, info_name=name)
    rows = []
    for parameter in (parameter for parameter in command.params if not parameter.hidden):
        term, meaning = parameter.get_help_record(context)
        shown = term if parameter.param_type_name == "option" else term.partition(" <")[0].upper()
        rows.append([f"`{shown}`", " ".join(meaning.split())])
    return f"## hubkit {name}\n\n{command.help}\n\n{table(['Argument or option', 'Meaning'], rows)}"


def commands_page():
    found = [leaf for name in COMMANDS for leaf in leaves(load_command(name), name)]
    contents = " · ".join(f"[{name}](#hubkit-{name.replace(' ', '-')})" for name, _ in found)
    translated = "[in your language](install.md#the-language-of-messages)"
    opening = f"# Commands\n\n{NOTE} `--help` shows the same, {translated}.\n\n{contents}"
    return "\n\n".join([opening, *(command_section(*leaf) for leaf in found)]) + "\n"


def kind_of(schema):
    """A JSON Schema's type in words. A section is named by a link."""
    if "$ref" in schema:
        title = schema["$ref"].rpartition("/")[2]
        return f"[{title}](#{title.lower()})"
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(kind_of(one) for one in schema["anyOf"] if one.get("type") != "null"))
    if choices := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return ", ".join(f"`{choice}`" for choice in choices)
    if schema.get("type") == "array":
        return f"list of {kind_of(schema['items'])}"
    if schema.get("type") == "object":
        values = [schema.get("additionalProperties"), *schema.get("patternProperties", {}).values()]
        return " ".join([*(kind_of(value) for value in values if isinstance(value, dict)), "by name"])
    return {"string": "text", "boolean": "true or false", None: "anything"}.get(schema.get("type"), schema.get("type"))


def recipe_section(title, schema):
    rows = []
    for key, field in schema["properties"].items():
        default = field.get("default")
        shown = "" if default in (None, []) or isinstance(default, dict) else f"`{json.dumps(default)}`"
        required = key in schema.get("required", [])
        rows.append([f"`{key}`", kind_of(field), "required" if required else shown, field.get("description", "")])
    return f"## {title}\n\n{table(['Key', 'Value', 'Default', 'Meaning'], rows)}"


def recipe_page():
    schema = Recipe.model_json_schema()
    opening = f"# Recipe reference\n\nEvery key of a [recipe](community.md#recipes). {NOTE}"
    sections = {"Recipe": schema, **schema["$defs"]}
    return "\n\n".join([opening, *(recipe_section(*section) for section in sections.items())]) + "\n"


PAGES = {"commands.md": commands_page, "recipe-reference.md": recipe_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        Path(__file__).with_name(file).write_text(page(), encoding="utf-8", newline="\n")
