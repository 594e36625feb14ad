"""What a pull request on the Hub would do to its repo's main branch."""

from dataclasses import dataclass

from hubkit.hub.faults import persist
from hubkit.hub.remote import read_main


@dataclass(frozen=True)
class Proposal:
    first: bool  # main holds no version yet
    unlisted: list[str]  # files that it adds or changes, and that its manifest does not list


def read_proposal(repo_id: str, repo_type: str, revision: str) -> Proposal:
    def look() -> Proposal:
        main = read_main(repo_id, repo_type)
        proposed = main.at(revision)
        listed = proposed.inventory.names() if proposed.inventory else set()
        before = {name: file.blob_id for name, file in main.files.items()}
        differing = {name for name, file in proposed.files.items() if before.get(name) != file.blob_id}
        return Proposal(main.untouched, sorted(differing - listed - {".gitattributes"}))

    return persist(look, repo_id)
