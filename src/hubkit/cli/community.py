"""`hubkit init`, `hubkit plan`, `hubkit status`, and the workflows' steps under `hubkit community`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from hubkit.cards.markdown import without_mentions
from hubkit.cli.options import Json, new_app, print_json, print_message, print_table, quoted, with_settings
from hubkit.community.settings import InitSettings, PlanSettings
from hubkit.core.errors import CheckFailed
from hubkit.core.messages import msg, numeral
from hubkit.core.progress import say

if TYPE_CHECKING:
    from hubkit.community.estimate import Estimate
    from hubkit.community.repository import Community
    from hubkit.community.state import Status

app, init_app, plan_app, status_app = new_app(), new_app(), new_app(), new_app()

Action = Annotated[
    Literal["continue", "plan", "restart"], typer.Option(help="Go on, only estimate, or drop the saved state first.")
]


@init_app.command()
@with_settings(InitSettings)
def init(folder: Annotated[str, typer.Argument(metavar="DIR")], as_json: Json = False, **options: Any) -> None:
    """Write a community's repository in DIR. Run it again to update the files; your edits are kept."""
    from hubkit.community.scaffold import init_community

    made = init_community(folder, **options)
    summary = msg("{path}: {count} [file|files] written, {kept} kept.", made.path, len(made.written), len(made.kept))
    print_json(made) if as_json else print_message(summary)
    for name in made.to_merge:
        say("{name} has your edits, so its new version is in {name}.new: merge the two.", name)
    if not made.pinned:
        say("The workflows cannot install hubkit until you run this again with --source git+https://HOST/PATH@COMMIT.")
    say("Next: follow the checklist in {path}", made.path / "SETUP.md")


@plan_app.command()
@with_settings(PlanSettings)
def plan(recipe: str, as_json: Json = False, **options: Any) -> None:
    """Train RECIPE's model briefly on this machine, and estimate the hours and cost of its whole budget here."""
    from hubkit.community.estimate import plan_recipe

    _show_estimate(plan_recipe(recipe, **options), as_json)
    say("Next: {command}", quoted("hubkit", "run", recipe))


@status_app.command()
def status(folder: Annotated[str, typer.Argument(metavar="[DIR]")] = ".", as_json: Json = False) -> None:
    """Show what is published and how far training is, for each recipe of the community in DIR."""
    from hubkit.community.state import community_status

    statuses = community_status(folder)
    _show_statuses(statuses, as_json)
    say(_next_step(statuses))


@app.callback(no_args_is_help=True)
def community() -> None:
    """The steps of a community's workflows. Run them at the root of its repository."""


@app.command()
def propose(as_json: Json = False) -> None:
    """Answer the issue form of this workflow's event, or turn an approved one into a pull request."""
    from hubkit.community import propose as proposing

    answered = proposing.propose(_here())
    print_json(answered) if as_json else print(answered.pull_request or answered.status)


@app.command()
def check(
    base: Annotated[str, typer.Option(metavar="COMMIT", help="Check only what differs from this commit.")] = "",
    as_json: Json = False,
) -> None:
    """Build recipes on a sample, try their training, and write their reviews in reviews/. It needs no token."""
    from hubkit.community.check import check_recipes

    checked = check_recipes(_here(), base)
    print_json(checked) if as_json else print("\n\n".join(one.summary for one in checked))
    if failed := [one.recipe for one in checked if not one.ok]:
        raise CheckFailed("The check failed for {failed}: the summary says what to fix.", ", ".join(failed))
    say("Recipes checked: {count}.", len(checked))
    if checked:
        say("Next: read the summary, and each page in reviews/, then merge the pull request.")


@app.command()
def publish(
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Fetch and build unchanged recipes too.")] = False,
    as_json: Json = False,
) -> None:
    """Build and push each dataset that differs from the Hub, then the catalogue."""
    from hubkit.community.publish import publish_recipes

    results = publish_recipes(_here(), rebuild=rebuild)
    _show(
        results,
        [msg("Repo"), msg("Result"), msg("Detail")],
        [[one.repo_id, one.status, one.detail] for one in results],
        as_json,
    )
    if failed := [one for one in results if one.status == "failed"]:
        raise CheckFailed("{repo} was not published. {detail}", failed[0].repo_id, failed[0].detail)
    say("Next: hubkit status")


@app.command()
def decide(
    recipe: Annotated[str, typer.Option(metavar="NAME", help="This recipe, instead of the next one due.")] = "",
    action: Action = "continue",
    as_json: Json = False,
) -> None:
    """Say which recipe has training to do, if any. It needs no GPU and no torch."""
    from hubkit.community import train as training
    from hubkit.community.state import NEEDS_A_PERSON

    decision = training.decide(_here(), recipe, action)
    print_json(decision) if as_json else _show_statuses(decision.statuses, as_json)
    stuck = [status for status in decision.statuses if status.model in NEEDS_A_PERSON]
    if stuck and not decision.recipe:  # a red run is how maintainers hear of it
        raise CheckFailed("{recipe} needs a maintainer. {note}", stuck[0].recipe, stuck[0].note)
    say(
        msg("Next: hubkit community train {recipe}", decision.recipe)
        if decision.recipe
        else "There is nothing to train."
    )


@app.command()
def train(
    recipe: Annotated[str, typer.Argument(metavar="NAME")],
    action: Action = "continue",
    claim: Annotated[str, typer.Option(hidden=True)] = "",
    as_json: Json = False,
) -> None:
    """Train one slice of a recipe from its state on the Hub. The last slice opens the model's pull request."""
    from hubkit.community import train as training
    from hubkit.community.state import Status

    result = training.train(_here(), recipe, action, claim)
    _show_statuses([result], as_json) if isinstance(result, Status) else _show_estimate(result, as_json)
    say(_next_step([result]) if isinstance(result, Status) else msg("Next: hubkit community train {recipe}", recipe))


def _next_step(statuses: "list[Status]") -> str:
    from hubkit.community.state import NEEDS_A_PERSON, next_work

    if not statuses:
        return msg("Next: copy a recipe from examples/ to recipes/, or open an issue with the dataset form.")
    if any(one.dataset == "unpublished" for one in statuses):
        return msg("Next: hubkit community publish")
    if due := next_work(statuses):
        return msg("Next: hubkit community train {recipe}", due.recipe)
    if stuck := [one for one in statuses if one.model in (*NEEDS_A_PERSON, "failed", "waiting")]:
        return msg("Next: read the note of {recipe}, which says what holds it back.", stuck[0].recipe)
    if any(one.model == "done" for one in statuses):
        return msg("Next: review and merge each pull request that is still open on the Hub.")
    return msg("Everything is published. Next: propose another dataset or model.")


def _here() -> "Community":
    from hubkit.community.repository import Community

    return Community.open()


def _show(value: object, header: Sequence[str], rows: Sequence[Sequence[object]], as_json: bool) -> None:
    from hubkit.cards.markdown import Link, table
    from hubkit.community import github

    print_json(value) if as_json else print_table(header, rows)
    if rows:  # only an address becomes a link
        cells = [[cell and Link(str(cell), str(cell)) for cell in row] for row in rows]
        github.add_summary(without_mentions(table(header, cells)))


def _show_statuses(statuses: "list[Status]", as_json: bool) -> None:
    rows = [
        [
            one.recipe,
            one.dataset or "",
            one.model or "",
            msg("{spent:.0%}, step {step:,}", one.spent, one.step) if one.step > 0 else "",
            one.note,
        ]
        for one in statuses
    ]
    _show(statuses, [msg("Recipe"), msg("Dataset"), msg("Model"), msg("Budget spent"), msg("Note")], rows, as_json)


def _show_estimate(estimate: "Estimate", as_json: bool) -> None:
    rows: list[list[object]] = [
        [msg("Measured on"), msg("{hardware}, over {count:,} [step|steps]", estimate.hardware, estimate.trial_steps)],
        [msg("Parameters"), numeral(estimate.parameters)],
        [msg("Tokens a second"), estimate.tokens_per_second and numeral(estimate.tokens_per_second, ",.0f")],
        [msg("Tokens in the budget"), estimate.tokens and numeral(estimate.tokens)],
        [msg("Hours of training"), numeral(estimate.hours, ",.2f")],
        [msg("Of them, fine-tuning"), estimate.finetuning_hours and numeral(estimate.finetuning_hours, ",.2f")],
        [msg("Slices"), estimate.slices],
        [msg("Cost"), msg("unknown without a price") if estimate.cost is None else numeral(estimate.cost, ",.2f")],
    ]
    _show(estimate, [msg("Figure"), msg("Estimate")], [row for row in rows if row[1]], as_json)
    if estimate.size_assumed:
        say("The size assumes a corpus large enough for the budget: set model.size to fix it.")
    say("These figures hold for this machine only, and leave out installing, tokenizing and evaluating.")
