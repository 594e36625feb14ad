"""`hubkit push`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from hubkit.cli.options import Json, new_app, print_json, print_table, with_settings
from hubkit.core.messages import joined, msg, numeral
from hubkit.core.progress import say
from hubkit.hub.settings import PushSettings

if TYPE_CHECKING:
    from hubkit.hub.commit import Pushed
    from hubkit.hub.overwrite import Contents

app = new_app()


@app.command()
@with_settings(PushSettings)
def push(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A folder that hubkit made.")],
    repo_id: Annotated[str, typer.Argument(metavar="REPO_ID", help="The repo on the Hub, as org/name.")],
    json: Json = False,
    **options: Any,
) -> None:
    """Publish a dataset, tokenizer or model on the Hub, in one commit. A new repo is private."""
    from hubkit import publish

    pushed = publish.push(folder, repo_id, **options)
    if json:
        print_json(pushed)
    else:
        plan = pushed.plan
        groups = {
            msg("add"): plan.added,
            msg("replace"): plan.replaced,
            msg("delete"): plan.deleted,
            msg("leave"): plan.kept,
        }
        if plan.commits:
            print_table(
                [msg("Change"), msg("File")], [(verb, name) for verb, names in groups.items() for name in names]
            )
        if plan.commits and plan.after:
            print_table(["", msg("Before"), msg("After")], _compared(plan.before, plan.after))
        print(pushed.url)
    say(_outcome(pushed))
    if pushed.dry_run:
        say("Next: run the same command without --dry-run.")
    elif pushed.pull_request is not None:
        say("Next: hubkit review {artifact}", pushed.url)
    else:
        say("Next: open that page, and read the card as a stranger would.")


def _compared(before: "Contents | None", after: "Contents") -> list[tuple[str, str, str]]:
    from hubkit.hub.overwrite import some_names

    def shown(version: "Contents", other: "Contents | None") -> dict[str, str | None]:
        changed_first = sorted(version.sources, key=set(other.sources if other else []).__contains__)
        rows = None if version.rows is None else numeral(version.rows)
        return {
            msg("Rows"): rows,
            msg("Sources"): some_names(changed_first),
            msg("Language"): version.language,
            msg("Licence"): version.license,
        }

    old, new = shown(before, after) if before else {}, shown(after, before)
    return [(name, old.get(name) or "—", value or "—") for name, value in new.items() if value or old.get(name)]


def _outcome(pushed: "Pushed") -> str:
    plan, seen = pushed.plan, msg("private") if pushed.private else msg("public")
    if pushed.dry_run:
        steps = {
            msg("create {repo} as a {seen} repo", pushed.repo_id, seen): plan.creates_repo,
            msg("send {bytes:,.1f} MB in one commit", plan.upload_bytes / 1000000.0): plan.commits,
            msg("tag it {new_tag}", plan.new_tag): plan.new_tag,
            msg("make the repo public"): plan.makes_public,
        }
        due = joined(", ", (step for step, needed in steps.items() if needed)) or msg("change nothing either")
        return msg("Nothing was changed. Without --dry-run, this would {due}.", due)
    if pushed.pull_request is not None:
        return msg(
            "Pull request {request} holds this version: a maintainer merges it on that page.", pushed.pull_request
        )
    state = msg("now holds") if pushed.changed else msg("already held")
    pinned = f"{pushed.repo_id}@{pushed.tag or pushed.revision}"
    return msg("{repo} is {seen} and {state} this version: name it as {pinned}.", pushed.repo_id, seen, state, pinned)
