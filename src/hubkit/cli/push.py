"""`hubkit push`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from hubkit.cli.options import Json, new_app, print_json, print_table, with_settings
from hubkit.hub.settings import PushSettings
from hubkit.progress import say

if TYPE_CHECKING:
    from hubkit.hub.commit import Pushed
    from hubkit.hub.succession import Contents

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
    from hubkit.hub import publish

    pushed = publish.push(folder, repo_id, **options)
    if json:
        print_json(pushed)
    else:
        plan = pushed.plan
        groups = {"add": plan.added, "replace": plan.replaced, "delete": plan.deleted, "leave": plan.kept}
        if plan.commits:
            print_table(
                ["Change", "File"], [(verb, name) for verb, names in groups.items() for name in names], worded=(0,)
            )
        if plan.commits and plan.after:
            print_table(["", "Before", "After"], _compared(plan.before, plan.after), worded=(0,))
        print(pushed.url)
    say(_outcome(pushed))
    if pushed.dry_run:
        say("Next: run the same command without --dry-run.")
    elif pushed.pull_request is not None:
        say(f"Next: hubkit review {pushed.url}")
    else:
        say("Next: open that page, and read the card as a stranger would.")


def _compared(before: "Contents | None", after: "Contents") -> list[tuple[str, str, str]]:
    from hubkit.hub.succession import some_names

    def shown(version: "Contents", other: "Contents | None") -> dict[str, str | None]:
        changed_first = sorted(version.sources, key=set(other.sources if other else []).__contains__)
        rows = None if version.rows is None else f"{version.rows:,}"
        return {
            "Rows": rows,
            "Sources": some_names(changed_first),
            "Language": version.language,
            "Licence": version.license,
        }

    old, new = shown(before, after) if before else {}, shown(after, before)
    return [(name, old.get(name) or "—", value or "—") for name, value in new.items() if value or old.get(name)]


def _outcome(pushed: "Pushed") -> str:
    plan, seen = pushed.plan, "private" if pushed.private else "public"
    if pushed.dry_run:
        steps = {
            f"create {pushed.repo_id} as a {seen} repo": plan.creates_repo,
            f"send {plan.upload_bytes / 1e6:,.1f} MB in one commit": plan.commits,
            f"tag it {plan.new_tag}": plan.new_tag,
            "make the repo public": plan.makes_public,
        }
        due = ", ".join(step for step, needed in steps.items() if needed) or "change nothing either"
        return f"Nothing was changed. Without --dry-run, this would {due}."
    if pushed.pull_request is not None:
        return f"Pull request {pushed.pull_request} holds this version: a maintainer merges it on that page."
    state = "now holds" if pushed.changed else "already held"
    pinned = f"{pushed.repo_id}@{pushed.tag or pushed.revision}"
    return f"{pushed.repo_id} is {seen} and {state} this version: name it as {pinned}."
