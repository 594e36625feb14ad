"""The `hubkit` command. A command's module is imported only when it is called, so help answers at once."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from hubkit.cli.help import typer_error, with_translated_help
from hubkit.core.errors import HubkitError, extras_explained, system_faults_explained
from hubkit.core.messages import msg, translate

_INTERRUPTED = 130  # the status that Typer gives for Ctrl-C

# Each command, with its Typer application under `hubkit.cli` and its line of help.
COMMANDS = {
    "demo": ("recipe:demo_app", "Run the whole path on a small Spanish sample, offline."),
    "run": ("recipe:run_app", "Run a recipe: dataset, tokenizer, model, evaluation, push."),
    "dataset": ("dataset:app", "Build a dataset from your files, or check one."),
    "tokenizer": ("tokenizer:app", "Train a tokenizer, or compare several."),
    "train": ("train:app", "Pretrain a language model."),
    "finetune": ("task:finetune_app", "Fine-tune a model on labelled data."),
    "trim": ("trim:app", "Cut a multilingual model down to the tokens of one language."),
    "fill-mask": ("evaluate:fill_mask_app", "Show the words that a model puts in a gap."),
    "score": ("evaluate:score_app", "Give each sentence of a file its log-probability."),
    "evaluate": ("evaluate:evaluate_app", "Measure models on held-out text, tasks and probes."),
    "predict": ("task:predict_app", "Label a text, with a fine-tuned model or your own labels."),
    "generate": ("evaluate:generate_app", "Have a model continue, translate or rewrite a text."),
    "embed": ("evaluate:embed_app", "Give each text of a dataset a vector."),
    "card": ("card:app", "Write a card, or check one."),
    "review": ("card:review_app", "Write the page that a maintainer approves."),
    "catalog": ("card:catalog_app", "List a community's datasets and models on a page."),
    "push": ("push:app", "Publish a dataset, tokenizer or model on the Hub."),
    "init": ("community:init_app", "Write a community's repository: forms, workflows and guides."),
    "plan": ("community:plan_app", "Estimate a recipe's hours and cost from a short trial."),
    "status": ("community:status_app", "Show how far each of a community's recipes is."),
    "community": ("community:app", "The steps of a community's workflows."),
}


def load_command(name: str) -> Any:
    module, _, attribute = COMMANDS[name][0].partition(":")
    command = typer.main.get_command(getattr(import_module(f"hubkit.cli.{module}"), attribute))
    command.name = name
    return with_translated_help(command)


class _LazyGroup(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            return args[0], load_command(args[0]), args[1:]
        return super().resolve_command(ctx, args)


def top_command() -> Any:
    group = _LazyGroup(
        name="hubkit",
        help="From a folder of texts to a Hugging Face dataset and language model, with true cards.",
        epilog="New here? Start with: hubkit demo",
        commands={name: TyperCommand(name, help=line) for name, (_, line) in COMMANDS.items()},
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    return with_translated_help(group)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, a result must hold any letter
    try:
        with system_faults_explained(), extras_explained():
            # On Windows, Typer would expand a * or a %name% in a sentence; hubkit expands globs itself.
            status = top_command().main(arguments, "hubkit", standalone_mode=False, windows_expand_args=False)
    except HubkitError as error:
        _tell("Error: {error}", error)
        status = error.exit_code
    except typer.TyperException as error:
        _explain_usage(error)
        status = error.exit_code
    if status == _INTERRUPTED:
        _tell("\nStopped. What was finished is kept: run the same command to go on.")
    sys.exit(status or 0)


def _tell(template: str, /, *values: object) -> None:
    print(translate(msg(template, *values)), file=sys.stderr)


def _explain_usage(error: typer.TyperException) -> None:
    context, message = getattr(error, "ctx", None), error.format_message()
    if context and message == context.get_help():  # the command was given no arguments
        print(message, file=sys.stderr)
        return
    _tell("Error: {error}", typer_error(message))
    if context:
        _tell("For help, run: {path} --help", context.command_path)
