import json

import pytest
from communities import ORG, SOURCE, issue_event, new_community, write_recipe
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML
from stand_in.github import REPOSITORY, TOKEN, GitHub

from hubkit.community.propose import read_proposal
from hubkit.community.repository import Community, words


@pytest.fixture
def github(hub):
    return GitHub.on(hub)


@pytest.fixture
def send(home, github, cli, monkeypatch):
    path = home.parent / "event.json"
    given = {"EVENT_PATH": path, "API_URL": github.url, "REPOSITORY": REPOSITORY, "TOKEN": TOKEN, "SHA": "0" * 40}
    for name, value in given.items():
        monkeypatch.setenv(f"GITHUB_{name}", str(value))

    def run(event):
        path.write_text(json.dumps(event), encoding="utf-8")
        return cli("community", "propose")

    return run


def test_an_approved_form_becomes_one_pull_request(home, send, github):
    first, second = send(issue_event(home)), send(issue_event(home))
    [pull] = github.pulls
    assert first.stdout.strip() == second.stdout.strip() == pull["html_url"] and "Closes #7" in pull["body"]
    [(name, text)] = github.branches[pull["head"]].items()
    (home / name).write_text(text, encoding="utf-8")
    recipe = Community.open().entry("cuentos-del-nandu").recipe
    source = recipe.dataset.sources[0]
    assert (source.path, source.variety, source.credit) == (SOURCE, "es-MX", "Model-written sample")
    assert (recipe.dataset.about.consent, recipe.push.dataset) == (
        "Los escribió un modelo.",
        f"{ORG}/cuentos-del-nandu",
    )


@pytest.mark.parametrize(("action", "label"), [("opened", ""), ("edited", "approved"), ("labeled", "question")])
def test_only_the_label_opens_a_pull_request(home, send, github, action, label):
    assert send(issue_event(home, action, label)).stdout.strip() == "waiting"
    assert not github.branches and "approved" in github.comments[0]


@pytest.mark.parametrize(
    ("answers", "advice"),
    [
        ({"link": "mis textos.zip"}, "link"),
        ({"link": "../community.yaml"}, "link"),
        ({"link": "file:///textos.txt"}, "link"),
        ({"link": "https://ana:clave@example.org/a.zip"}, "link"),
        ({"link": "http://[roto/a.zip"}, "link"),
        ({"link": "http://localhost:8000/a.zip"}, "private"),
        ({"link": "http://192.168.1.20/a.zip"}, "private"),
        ({"link": "https://drive.google.com/file/d/abc/view"}, "viewer"),
        ({"license": "libre"}, "license"),
        ({"variety": "fr-CA"}, "variety"),
        ({"credit": ""}, "empty"),
        ({"consent": "a" * 3000}, "long"),
        ({"consent": "Sí\n\n### Licencia\n\nmit"}, "twice"),
        ({"agreement": "- [ ] Sí"}, "agreement"),
        ({"name": "Cuentos"}, "taken"),
    ],
)
def test_a_mistake_gets_advice_and_no_pull_request(home, send, github, answers, advice):
    write_recipe(home)
    assert send(issue_event(home, **answers)).stdout.strip() == "mistaken"
    assert words("es")[f"mistake.{advice}"] in github.comments[0] and not github.branches


@pytest.mark.parametrize("answer", ["link", "consent"])
@pytest.mark.parametrize(
    "attached",
    [
        "[alumnos.zip](https://github.com/user-attachments/files/1/alumnos.zip)",
        '<img alt="alumnos" src="https://GitHub.com/user-attachments/assets/0a1b" />',
        "https://github.com/una/red/files/12/alumnos.zip",
        "https://github.com/user%2Dattachments/files/1/alumnos.zip",
        "![alumnos](https://user-images.githubusercontent.com/1/2.png)",
    ],
)
def test_an_attachment_is_refused_even_when_approved(home, send, github, answer, attached):
    assert send(issue_event(home, **{answer: attached})).stdout.strip() == "mistaken"
    [reply] = github.comments
    assert "ya es público" in reply and "support.github.com" in reply and "hubkit push --pr" in reply
    assert "alumnos" not in reply and not github.branches


def test_an_attachment_gets_its_reply_whatever_form_it_came_from(home, send, github):
    body = "### Una pregunta de otro formulario\n\n[a.zip](https://github.com/user-attachments/files/1/a.zip)"
    send(issue_event(home, "opened") | {"issue": {"number": 1, "body": body}})
    assert words("es")["reply.attachment"] in github.comments[0]


@pytest.mark.parametrize("form", ["dataset", "problem"])
def test_no_question_takes_a_dropped_file(home, form):
    fields = YAML().load(home / f".github/ISSUE_TEMPLATE/{form}.yml")["body"]
    assert {field["type"] for field in fields} <= {"input", "dropdown", "checkboxes"}
    assert any("adjuntes" in field["attributes"].get("description", "") for field in fields)


def test_other_issues_are_left_alone(home, send, github):
    assert send(issue_event(home) | {"issue": {"number": 1, "body": None}}).stdout.strip() == "ignored"
    assert not github.comments


def test_a_refusal_by_github_names_the_setting(home, send, hub):
    hub.fail("POST /github/.*/pulls", 403)
    done = send(issue_event(home))
    assert done.returncode == 2 and "create pull requests" in done.stderr and TOKEN not in done.stderr


@pytest.fixture(scope="module")
def community(tmp_path_factory):
    return Community.open(new_community(tmp_path_factory.mktemp("form")))


PIECES = [
    "${{ secrets.X }}",
    "$(x)",
    "{{ 7*7 }}",
    "\npush:\n  dataset: a/b",
    "!!python/x",
    "*a",
    "'",
    '"',
    "#",
    ": ",
    "ñ",
    "no",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).map(str.strip))
def test_whatever_is_typed_stays_a_value(community, text):
    body = issue_event(community.root, name=text, credit=text, consent=text)["issue"]["body"]
    proposal = read_proposal(community, body, 7)
    recipe = YAML(typ="safe").load(proposal.recipe)
    assert recipe["dataset"]["about"] == {"title": text, "consent": text}
    assert recipe["push"] == {"dataset": f"{ORG}/{proposal.name}", "public": True}
    assert proposal.name.replace("-", "").isalnum()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("[a.zip](https://example.org/files/1/a.zip)", "https://example.org/files/1/a.zip"),
        ("https://github.com/a/b/blob/main/c.txt", "https://raw.githubusercontent.com/a/b/main/c.txt"),
        ("https://huggingface.co/datasets/a/b/tree/main", "a/b"),
    ],
)
def test_a_pasted_page_becomes_its_file(community, typed, meant):
    proposal = read_proposal(community, issue_event(community.root, link=typed)["issue"]["body"], 7)
    assert YAML().load(proposal.recipe)["dataset"]["sources"][0]["path"] == meant
