"""The `hubkit` command. A command's module is imported only when it is called, so help answers at once."""

import errno
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from hubkit.errors import HubkitError, extras_explained

# Each command, with its Typer application under `hubkit.cli` and its line of help.
COMMANDS = {
    "demo": ("recipe:demo_app", "Run the whole path on a small Spanish sample, offline."),
    "run": ("recipe:run_app", "Run a recipe: dataset, tokenizer, model, evaluation, push."),
    "dataset": ("dataset:app", "Build a dataset from your files, or check one."),
    "tokenizer": ("tokenizer:app", "Train a tokenizer, or compare several."),
    "train": ("train:app", "Pretrain a language model."),
    "finetune": ("task:finetune_app", "Fine-tune a model on labelled data."),
    "fill-mask": ("evaluate:fill_mask_app", "Show the words that a model puts in a gap."),
    "score": ("evaluate:score_app", "Give each sentence of a file its log-probability."),
    "evaluate": ("evaluate:evaluate_app", "Measure models on held-out text, tasks and probes."),
    "predict": ("task:predict_app", "Use a fine-tuned model on a text."),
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
    return command


class _LazyGroup(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            return args[0], load_command(args[0]), args[1:]
        return super().resolve_command(ctx, args)


def main(arguments: Sequence[str] | None = None) -> None:
    group = _LazyGroup(
        name="hubkit",
        help="From a folder of texts to a Hugging Face dataset and language model, with true cards.",
        commands={name: TyperCommand(name, help=line) for name, (_, line) in COMMANDS.items()},
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, a result must hold any letter
    try:
        with extras_explained():
            group.main(arguments, prog_name="hubkit")
    except HubkitError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:
        if error.errno is None:
            raise
        place = f" ({error.filename})" if error.filename else ""
        cause = (
            "The disk is full: free some space and run this again" if error.errno == errno.ENOSPC else error.strerror
        )
        print(f"Error: {cause}{place}.", file=sys.stderr)
        sys.exit(HubkitError.exit_code)
