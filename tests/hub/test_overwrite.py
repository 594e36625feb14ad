"""Which folder may follow the version on the Hub, and what it keeps of it."""

import json
import random
import shutil

import pytest
from card_subjects import edit, make_model, readme
from releases import REPO, held, published
from typer.testing import CliRunner

import hubkit
from hubkit.cli.push import app
from hubkit.core.artifact import Artifact
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.publish import push

WORDS = ["casa", "río", "monte", "pan", "horno", "fiesta", "abuela", "camino", "lluvia", "maíz", "perro", "noche"]
CONSENT = "Firmaron en la asamblea."


def texts(seed, rows):
    chance = random.Random(seed)
    return [f"En el pueblo {' y la '.join(chance.choices(WORDS, k=9))}." for _ in range(rows)]


@pytest.fixture
def build(tmp_path):
    """`build("v1", {"cuentos": rows})`: each call reads its sources from a new place, as another machine would."""

    def build(out, sources, **options):
        home = tmp_path / f"sources{len(list(tmp_path.glob('sources*')))}"
        home.mkdir()
        for name, rows in sources.items():
            (home / f"{name}.jsonl").write_text("\n".join(json.dumps({"text": row}) for row in rows), encoding="utf-8")
        options = {"language": "es", "license": "cc-by-4.0", "workers": 1} | options
        return hubkit.build_dataset(sorted(home.iterdir()), out=tmp_path / out, **options)

    return build


A, B, C = texts(1, 20), texts(2, 6), texts(3, 9)


def refused(hub, folder, reason, **options):
    before = held(hub)
    with pytest.raises(HubkitError, match=reason) as error:
        push(folder, REPO, **options)
    assert held(hub) == before and f"--extends {REPO}" in str(error.value) and "--overwrite" in str(error.value)


def about(hub):
    return json.loads(held(hub)["hubkit.json"])["about"]


@pytest.mark.parametrize(
    ("sources", "options", "reason"),
    [
        ({"otros": C[:1]}, {}, "unrelated.*from 26 to 1"),
        ({"textos": C, "coplas": texts(4, 30)}, {}, "unrelated"),
        ({"textos": A}, {}, "drop sources of org/cuentos: coplas"),
        ({"textos": A[:-2], "coplas": B}, {}, "lacks 2 of the rows.*from 26 to 24"),
        ({"textos": A[:-2] + C, "coplas": B}, {}, "lacks 2 of the rows.*from 26 to 33"),
        ({"textos": A, "coplas": B}, {"language": "gn"}, "language of org/cuentos from es to gn"),
        ({"textos": A, "coplas": B}, {"license": "cc0-1.0"}, "licence of org/cuentos from cc-by-4.0 to cc0-1.0"),
    ],
)
def test_a_folder_that_would_lose_something_needs_overwrite(hub, build, sources, options, reason):
    push(build("v1", {"textos": A, "coplas": B}), REPO)
    folder = build("other", sources, **options)
    for how in ({}, {"pr": True}, {"dry_run": True}):
        refused(hub, folder, reason, **how)
    assert push(folder, REPO, overwrite=True).changed


@pytest.mark.parametrize(
    ("sources", "options"),
    [
        ({"textos": A, "coplas": B, "nuevos": C}, {}),
        ({"antes": A[:3], "textos": A + C, "coplas": B}, {}),
        ({"textos": A, "versos": B}, {}),
        ({"textos": [A[0].replace("En el pueblo", "En mi pueblo"), *A[1:]], "coplas": B}, {}),
    ],
)
def test_a_fresh_build_with_all_the_rows_follows(hub, build, sources, options):
    push(build("v1", {"textos": A, "coplas": B}), REPO)
    assert push(build("ci", sources, **options), REPO).changed


def test_rows_that_are_redacted_since_are_not_lost(hub, build):
    rows = [f"{row[:30]} ana{number}@example.org {row[30:60]}" for number, row in enumerate(A)]
    push(build("v1", {"textos": rows}, redact=False), REPO)
    assert push(build("ci", {"textos": rows, "coplas": B}), REPO).changed


@pytest.mark.parametrize("later", [A + B, A[:-1]])
@pytest.mark.parametrize("has_record", [True, False])
def test_an_older_version_is_refused_whether_the_later_grew_or_shrank(hub, build, later, has_record):
    push(first := build("v1", {"textos": A}), REPO)
    push(build("v2", {"textos": later}), REPO, overwrite=True)
    if not has_record:  # as the first release made it
        shutil.rmtree(first.path / ".hubkit")
    refused(hub, first, "older")
    refused(hub, build("v3", {"nuevos": C}, extends=str(first)), "older|lacks 6")


@pytest.mark.parametrize(("name", "reason"), [("otros", "drop sources.*coplas"), ("coplas", "lacks 6")])
def test_the_second_of_two_who_extend_one_version_is_refused(hub, build, name, reason):
    push(build("v1", {"textos": A}), REPO)
    ana, luis = build("ana", {"coplas": B}, extends=REPO), build("luis", {name: C}, extends=REPO)
    push(ana, REPO)
    refused(hub, luis, reason)
    assert push(build("again", {"suyos": C}, extends=REPO), REPO).plan.after.rows == 35


def test_a_version_that_lands_during_the_upload_is_not_replaced(hub, build):
    push(build("v1", {"textos": A}), REPO)
    ana, luis = build("ana", {"coplas": B}, extends=REPO), build("luis", {"otros": C}, extends=REPO)
    hub.intercept("/commit/", lambda proceed: (push(ana, REPO), proceed())[1])
    with pytest.raises(HubkitError, match="drop sources"):
        push(luis, REPO)
    assert held(hub) == published(ana.path)


def test_a_pull_request_cannot_undo_what_main_has_gained(hub, build):
    push(build("v1", {"textos": A}), REPO)
    push(proposed := build("ana", {"coplas": B}, extends=REPO), REPO, pr=True)
    push(build("luis", {"otros": C}, extends=REPO), REPO)
    refused(hub, proposed, "drop sources.*otros", pr=True)


def test_the_folder_that_pushed_may_lose_rows_and_downloads_none(hub, build):
    edit(first := build("v1", {"textos": A}), "## Fuentes\n", "## Fuentes\n\nDe la feria.\n")
    push(first, REPO)
    hub.requests.clear()
    plan = push(build("v1", {"textos": A[:15]}, replace=True), REPO).plan
    assert (plan.before.rows, plan.after.rows) == (20, 15) and not hub.asked("^(GET|HEAD) .*parquet")


def test_the_folder_that_pushed_may_rename_a_source_but_not_drop_one(hub, build):
    push(build("v1", {"textos": A, "coplas": B}), REPO)
    push(build("v1", {"textos": A, "versos": B}), REPO)
    refused(hub, build("v1", {"textos": A, "otros": C}, replace=True), "drop sources of org/cuentos: versos")
    others = [row[::-1] for row in A + C]
    refused(hub, build("v1", {"textos": others[:20], "versos": others[20:]}, replace=True), "unrelated")


def test_a_renamed_source_that_is_cut_into_other_rows_is_not_dropped(hub, build):
    push(build("v1", {"textos": A, "ana": [f"3/1/24, 10:15 - Ana: {row}" for row in B]}), REPO)
    chat = "\n".join(f"Hablante 1: {row}" for row in B)
    assert push(build("v1", {"textos": A, "charla": [chat]}, similarity=0.9, replace=True), REPO).changed


def test_the_plan_shows_before_and_after(hub, build):
    push(build("v1", {"textos": A}), REPO)
    words = [str(build("v2", {"coplas": B}, extends=REPO)), REPO, "--dry-run"]
    rows = [line.split() for line in CliRunner().invoke(app, words).stdout.splitlines()]
    assert ["Rows", "20", "26"] in rows and ["Sources", "textos.jsonl", "coplas.jsonl,", "textos.jsonl"] in rows
    assert ["Licence", "cc-by-4.0", "cc-by-4.0"] in rows
    plan = json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)["plan"]
    assert plan["before"] == {"rows": 20, "sources": ["textos.jsonl"], "language": "es", "license": "cc-by-4.0"}


def test_an_older_or_unrelated_model_is_refused(hub, tmp_path):
    first, second = make_model(tmp_path / "1"), make_model(tmp_path / "2", weights=b"again")
    push(first, "org/model")
    push(second, "org/model")
    with pytest.raises(HubkitError, match="older"):
        push(first, "org/model")
    other = make_model(tmp_path / "3", weights=b"other")
    read = other.manifest.inputs["dataset"]
    other.manifest.inputs["dataset"] = read.model_copy(update={"name": "leyes", "sha256": "1" * 64, "hub_id": None})
    other.save_manifest()
    with pytest.raises(HubkitError, match="unrelated"):
        push(other, "org/model")
    assert push(first, "org/model", reviewed=True).changed


def test_answers_are_kept_until_someone_clears_them(hub, build):
    hubkit.update_card(first := build("v1", {"textos": A}), consent=CONSENT, authors=["Ana"])
    push(first, REPO)
    push(second := build("ci", {"textos": A}), REPO)
    assert (about(hub)["consent"], about(hub)["authors"]) == (CONSENT, ["Ana"]) and CONSENT in readme(second)
    hubkit.update_card(second, consent="", authors=[""])
    for folder in (second, first, build("third", {"textos": A, "coplas": B})):
        push(folder, REPO)
        assert (
            not about(hub)["consent"] and not about(hub)["authors"] and CONSENT.encode() not in held(hub)["README.md"]
        )
    hubkit.update_card(folder, consent=CONSENT)
    push(folder, REPO)
    assert about(hub)["consent"] == CONSENT


@pytest.mark.parametrize(("rows", "inherits"), [(C, False), (A[:15], True)])
def test_only_a_related_corpus_inherits_with_overwrite(hub, build, rows, inherits):
    hubkit.update_card(first := build("v1", {"textos": A}), consent=CONSENT)
    edit(first, "## Fuentes\n", "## Fuentes\n\nDe la feria.\n")
    push(first, REPO)
    push(build("other", {"textos": rows}), REPO, overwrite=True)
    card = held(hub)["README.md"].decode()
    assert (CONSENT in card, "De la feria." in card, bool(about(hub)["consent"])) == (inherits,) * 3


@pytest.mark.parametrize("edited_on", ["folder", "hub"])
@pytest.mark.parametrize(("out", "extends"), [("v1", "folder"), ("v2", "folder"), ("v2", REPO)])
def test_a_replaced_sentence_neither_blocks_nor_returns(hub, build, edited_on, out, extends):
    push(first := build("v1", {"textos": A}), REPO)
    second = {"README.md": "Es un corpus de texto sin", "README_EN.md": "It is a corpus of"}
    for name, start in second.items():
        (line,) = (line for line in readme(first, name).splitlines() if line.startswith(start))
        if edited_on == "hub":
            hub.repo(REPO, "dataset").commit({name: readme(first, name).replace(line, "Son cuentos.").encode()})
        else:
            edit(first, line, "Son cuentos.", name)
    if edited_on == "folder":
        push(first, REPO)
    push(build(out, {"coplas": B}, extends=str(first) if extends == "folder" else REPO), REPO)
    for name, start in second.items():
        (opening,) = (text for text in held(hub)[name].decode().split("\n\n") if "Son cuentos." in text)
        assert " 26 " in opening and opening.endswith(").\nSon cuentos.") and start.encode() not in held(hub)[name]


@pytest.mark.parametrize("edited_on", ["folder", "hub"])
@pytest.mark.parametrize("quoted", [A[0][:-1], "rosa@example.org"])
def test_a_quotation_of_what_has_left_blocks_until_it_is_removed(hub, build, edited_on, quoted):
    rows = [*A[:-1], f"{A[-1]} Escribe a rosa@example.org"]
    push(first := build("v1", {"textos": rows}, redact=False), REPO)
    repo, note = hub.repo(REPO, "dataset"), f"## Fuentes\n\nUna dice: {quoted}. Otra: {A[1]}\n"
    if edited_on == "hub":
        repo.commit({"README.md": readme(first).replace("## Fuentes\n", note).encode()})
    else:
        edit(first, "## Fuentes\n", note)
    second = build("v1", {"textos": rows[1:]}, replace=True)
    assert hubkit.check_card(second).ok == (edited_on == "hub")
    with pytest.raises(CheckFailed, match=quoted[-16:-4]):
        push(second, REPO, overwrite=True)
    if edited_on == "hub":
        repo.commit({"README.md": repo.files["README.md"].replace(quoted.encode(), b"algo")})
    else:
        edit(second, quoted, "algo")
    push(second, REPO, overwrite=True)
    assert "Una dice: algo." in held(hub)["README.md"].decode()


def test_local_measures_stay_in_the_folder_and_are_not_sent(hub, build):
    folder = build("v1", {"textos": A})
    folder.manifest.measured.dataset.unused_files = {"zqx.jpg": "not text"}
    folder.save_manifest()
    push(folder, REPO, public=True)
    assert Artifact.open(folder).manifest.measured.dataset.unused_files == {"zqx.jpg": "not text"}
    assert not any(b"zqx" in data for data in held(hub).values())
