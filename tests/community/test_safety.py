import socket
from pathlib import Path
from typing import Any, Literal, get_args, get_origin
from urllib.parse import urlsplit

import pytest
from communities import ORG, SOURCE, edit, write_recipe

from hubkit.community.confine import DATA_INPUTS, MODEL_INPUTS
from hubkit.community.repository import Community
from hubkit.core.errors import HubkitError
from hubkit.corpus.read.download import download, is_public, public_addresses_only
from hubkit.recipe import FinetuneStage, ModelStage, TrimStage

PUBLIC = "93.184.216.34"


@pytest.fixture
def network(monkeypatch, hub):
    """Names resolve by a table, and every connection is noted and then goes to the stand-in, whatever its address."""
    names, connected = {"textos.example": [PUBLIC]}, []

    def resolve(host, port, *_, **__):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (found, port)) for found in names.get(host, [host])]

    def connect(address, *_, **__):
        connected.append(address[0])
        link = socket.socket()
        link.connect(("127.0.0.1", urlsplit(hub.url).port))
        return link

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket, "create_connection", connect)
    with public_addresses_only():
        yield names, connected


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.0.0.7", "100.64.0.7", "169.254.0.7", "0.0.0.0", "224.0.0.7", "::1", "fd00::7", "fe80::7",
     "::ffff:10.0.0.7", "64:ff9b::a00:7", "2002:a00:7::"],
)  # fmt: skip
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


def test_a_public_name_is_fetched_at_the_address_that_was_checked(network, hub, tmp_path):
    hub.fail("GET /a.txt", 200, b"hola")
    download("http://textos.example/a.txt", tmp_path / "a", 100)
    assert (tmp_path / "a").read_bytes() == b"hola" and network[1] == [PUBLIC]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_name_with_any_private_address_is_never_connected_to(network, tmp_path, scheme):
    network[0]["textos.example"].append("10.0.0.7")
    with pytest.raises(HubkitError, match="private network"):
        download(f"{scheme}://textos.example/a.txt", tmp_path / "a", 100)
    assert network[1] == []


@pytest.mark.parametrize("target", ["http://10.0.0.7/a.txt", "ftp://textos.example/a.txt", "file:///a.txt"])
def test_a_redirect_is_held_to_the_same_rule(network, hub, tmp_path, target):
    hub.fail("GET /a.txt", 302, headers={"Location": target})
    with pytest.raises(HubkitError):
        download("http://textos.example/a.txt", tmp_path / "a", 100)
    assert network[1] == [PUBLIC]


@pytest.mark.parametrize("command", ["check", "publish"])
def test_workflows_fetch_nothing_from_this_machine(home, hub, cli, command):
    write_recipe(home, sources=f"{hub.url}/privado.txt")
    done = cli("community", command)
    assert done.returncode == 1 and "private network" in done.stdout and not hub.asked("privado")


@pytest.mark.parametrize("role", ["source", "exclude"])
def test_a_hub_card_cannot_point_elsewhere(home, hub, cli, role):
    card = f"---\nconfigs:\n- config_name: default\n  data_files: {hub.url}/privado.txt\n---\n"
    hub.add_repo("fuentes/desvio", "dataset", {"README.md": card})
    write_recipe(home, dataset={"sources" if role == "source" else "exclude": ["fuentes/desvio"]})
    done = cli("community", "check")
    assert done.returncode == 1 and "outside its repo" in done.stdout and not hub.asked("privado")


@pytest.mark.parametrize(
    "path",
    ["../../fuera.txt", "{outside}", "~/a.txt", "../../*.txt", "../.git/config", "../.g*/config", "../enlace.txt",
     "../enlaces", "../enlaces/*.txt", "../puerta/fuera.txt", "../puerta/../x.txt", "file://{outside}", "C:/a.txt",
     "puerta/fuera.txt", "a/b@../../../../fuera.txt"],
)  # fmt: skip
def test_a_recipe_reads_nothing_outside_the_repository(home, path):
    outside = home.parent / "fuera.txt"
    for folder in (".git", "enlaces"):
        (home / folder).mkdir()
    for file in (outside, home / ".git/config"):
        file.write_bytes(b"privado")
    for link, target in {"enlace.txt": outside, "enlaces/a.txt": outside, "puerta": home.parent}.items():
        (home / link).symlink_to(target)
    path = path.format(outside=outside)
    for sections in (
        {"dataset": {"sources": path}},
        {"dataset": {"exclude": [path]}},
        {"model": {}, "evaluation": {"probe": [path]}},
        {"model": {}, "evaluation": {"lexicon": path}},
        {"model": {"tokenizer": path, "vocab_size": None}},
        {"model": {"teacher": path, "vocab_size": None}},
        {"trim": {"from": path}, "push": {"trimmed": f"{ORG}/a"}},
        *(
            {"model": {}, "finetune": tuned, "push": {"finetuned": f"{ORG}/a"}}
            for tuned in (
                {"data": path},
                {"data": "a/b", "corpus": path},
                {"data": "a/b", "evaluation": {"probe": [path]}},
                {"dataset": {"sources": path, "task": "pairs", "language": "es", "license": "mit"}},
            )
        ),
        {"model": {}, "tasks": {"a": {"sources": path, "task": "pairs", "language": "es", "license": "mit"}}},
    ):
        write_recipe(home, **sections)
        with pytest.raises(HubkitError, match=r"repository's own|is a link|there is no|published first|one file"):
            Community.open().entries()


@pytest.mark.parametrize(
    ("sections", "reason"),
    [
        ({"push": {"dataset": "otra/cuentos"}}, "outside the organisation"),
        ({"push": {"dataset": f"{ORG}-2/cuentos"}}, "outside the organisation"),
        ({"push": {"overwrite": True}}, "by hand"),
        ({"model": {}, "push": {"model": f"{ORG}/a-training-state"}}, "kept for checkpoints"),
        ({"model": {}, "push": {"model": None}}, "must name a repo"),
        ({"trim": {"from": "a/b"}, "push": {"trimmed": "otra/a"}}, "outside the organisation"),
        ({"model": {}, "finetune": {"data": "a/b"}}, "must name a repo"),
        ({"model": {"log_to": "trackio"}}, "by hand"),
        ({"dataset": {"cluster": "scheduler"}}, "cluster"),
        ({"push": {"dataset": f"{ORG}/OTROS"}}, "both push"),
        ({"name": "$(x)", "push": {"dataset": f"{ORG}/x"}}, "Rename"),
    ],
)
def test_a_recipe_keeps_to_the_organisation(home, hub, cli, sections, reason):
    write_recipe(home, "otros")
    write_recipe(home, **sections)
    done = cli("community", "publish")
    assert done.returncode == 2 and reason in done.stderr and list(hub.repos) == [("dataset", SOURCE)]


@pytest.mark.parametrize("stage", [TrimStage, ModelStage, FinetuneStage])
def test_every_setting_that_can_name_a_file_is_confined(stage):
    def is_free(kind):
        return kind in (str, Path, Any) or (get_origin(kind) is not Literal and any(map(is_free, get_args(kind))))

    free = {name for name, field in stage.model_fields.items() if is_free(field.annotation)}
    assert "from_model" in free and free <= {*DATA_INPUTS, *MODEL_INPUTS, "suite_folder"}


def test_a_slice_must_end_before_its_job_is_killed(home):
    edit(home / "community.yaml", lambda settings: settings["training"].update(slice="8h"))
    assert Community.open().settings.training.slice == 8 * 3600
    edit(home / "community.yaml", lambda settings: settings["training"].update(runner=["gpu-t4"]))
    with pytest.raises(HubkitError, match="at most 5h"):
        Community.open()


def test_https_is_never_fetched_in_the_clear(network, hub, tmp_path):
    hub.fail("GET /a.txt", 200, b"hola")
    with pytest.raises(HubkitError, match="SSL"):
        download("https://textos.example/a.txt", tmp_path / "a", 100)
    assert network[1] == [PUBLIC] and not hub.asked("/a.txt")
