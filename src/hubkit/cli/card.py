"""`hubkit card`, `hubkit review` and `hubkit catalog`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hubkit.cards.settings import CardSettings, CatalogSettings, CheckSettings, ReviewSettings
from hubkit.cli.options import Json, Out, new_app, print_json, print_message, quoted, with_settings
from hubkit.core.artifact import MANIFEST
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.messages import msg, user_language
from hubkit.core.progress import say

Reference = Annotated[
    str, typer.Argument(metavar="ARTIFACT", help="A folder, org/name, datasets/org/name, or a pull request's address.")
]


class _WriteByDefault(TyperGroup):
    """`hubkit card DIR` is `hubkit card write DIR`."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        return super().resolve_command(ctx, args if args[0] in self.commands else ["write", *args])


app, review_app, catalog_app = new_app(), new_app(), new_app()


@app.callback(cls=_WriteByDefault, no_args_is_help=True)
def card() -> None:
    """Write a card, or check one."""


@app.command()
@with_settings(CardSettings)
def write(
    artifact: Reference,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Where the card goes, if not in place.")] = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Write the card of a dataset, tokenizer or model, made by hubkit or not. Your edits are kept."""
    from hubkit.cards.update import update_card

    path = update_card(artifact, out=out, **options)
    print_json({"card": path}) if json else print(path)
    say("Next: hubkit card check {path}", quoted(str(path if out else artifact)))


@app.command()
@with_settings(CheckSettings)
def check(artifact: Reference, json: Json = False, **options: Any) -> None:
    """Check that a card is valid and agrees with its files. A folder or a README.md needs no network or token."""
    from hubkit.cards.check import check_card

    report = check_card(artifact, language="en" if json else user_language(), **options)
    if json:
        print_json(report)
    else:
        for finding in report.findings:
            print_message(msg("must fix: {finding}", finding) if finding.blocking else msg("note: {finding}", finding))
    if not report.ok:
        raise CheckFailed("The card cannot be published until each point marked `must fix` is fixed.")
    say("Nothing in the card stops a push.")
    say(
        msg("Next: hubkit review {artifact}", quoted(artifact))
        if not Path(artifact).is_file()
        else "Next: check its whole folder."
    )


@review_app.command()
@with_settings(ReviewSettings)
def review(
    artifact: Reference,
    against: Annotated[
        str | None, typer.Option(metavar="ARTIFACT", help="The earlier version; by default, where it was pushed.")
    ] = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="The folder to write; by default review-NAME.")] = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Write the page that a maintainer approves, and print its short version for a pull request."""
    from hubkit.cards import review as reviewing

    result = reviewing.review(artifact, against=against, out=out, **options)
    print_json(result) if json else _show_summary(result.summary.read_text(encoding="utf-8"))
    say("Open {page} in a browser.", result.page)
    if result.verdict == "blocked":
        raise CheckFailed("It cannot be published as it is: the review says what to fix.")
    say(_after_review(artifact))


def _show_summary(text: str) -> None:
    """Markdown for a pipe, and laid out for a person."""
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(text))
    else:
        print(text, end="")


def _after_review(artifact: str) -> str:
    from hubkit.cards.opening import as_hub_id

    if "@refs/pr/" in as_hub_id(artifact) and not Path(artifact).exists():
        return msg("Next: if you approve, merge the pull request on the Hub.")
    if (Path(artifact) / MANIFEST).is_file():
        return msg("Next: if you approve, hubkit push {artifact} ORG/NAME", quoted(artifact))
    return msg("Next: give review.md to whoever made it.")


@catalog_app.command()
@with_settings(CatalogSettings)
def catalog(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="A Hub organisation, Hub ids or folders.")],
    out: Out = "catalog",
    push: Annotated[str | None, typer.Option(metavar="REPO_ID", help="Publish the page as this Space.")] = None,
    public: Annotated[bool, typer.Option("--public", help="Let everyone see the Space.")] = False,
    json: Json = False,
    **options: Any,
) -> None:
    """List a community's datasets and models on a static page, with a leaderboard."""
    from hubkit.cards.catalog import build_catalog

    if public and not push:
        raise HubkitError("--public is for a Space: name one with --push org/name.")
    built, url = build_catalog(sources, out=out, **options), None
    if push:
        from hubkit.hub.space import push_space

        url = push_space(out, push, public=public).url
    print_json({**vars(built), "url": url}) if json else print(url or built.page)
    say("The catalogue is published." if push else "Open it in a browser, or publish it with --push org/name.")
