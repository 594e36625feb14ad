"""Each kind of model goes from its shipped recipe, through a pause, to the Hub, where its card's code runs."""

import contextlib
import json
import re
import shlex
import subprocess
import sys

import pytest
from card_subjects import metadata
from kinds import KINDS, publish_as, toy_recipe, write_sources

import hubkit

WITHOUT_HUBKIT = """
import contextlib, io, json, sys
sys.modules["hubkit"] = None
printed = {}
for name, snippet in json.load(sys.stdin).items():
    with contextlib.redirect_stdout(io.StringIO()) as text:
        exec(snippet, {})
    printed[name] = text.getvalue()
print(json.dumps(printed))
"""


def code(card, language):
    (found,) = re.findall(rf"^```{language}\n(.*?)\n```$", card, re.DOTALL | re.MULTILINE)
    return found


def small_t5(folder, tokenizer_folder):
    import torch
    from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_folder)
    ids = dict.fromkeys(["pad_token_id", "decoder_start_token_id"], tokenizer.pad_token_id)
    shape = {"vocab_size": len(tokenizer), "d_model": 64, "d_kv": 32, "d_ff": 128, "num_layers": 1, "num_heads": 2}
    T5ForConditionalGeneration(T5Config(**shape, **ids, eos_token_id=tokenizer.eos_token_id)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return {"README.md": "---\nlicense: apache-2.0\n---\n"} | {
        file.name: file.read_bytes() for file in folder.iterdir()
    }


@pytest.fixture
def home(tmp_path, hub, sample_texts, tiny_model, monkeypatch):
    write_sources(tmp_path, sample_texts)
    for name in ("my-org/my-roberta", "FacebookAI/xlm-roberta-base"):
        publish_as(hub, name, tiny_model)
    hub.add_repo("google/flan-t5-small", files=small_t5(tmp_path / "t5", tiny_model))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_every_kind_reaches_the_hub_with_a_card_whose_code_runs_without_hubkit(home, hub, cli, subtests):
    snippets = {}
    for name, (made, task, english, spanish) in KINDS.items():
        with subtests.test(name):
            arguments = ["run", toy_recipe(name, home), "--push", "--json"]
            first = cli(*arguments, "--stop-after", "0.001")
            assert first.returncode == 0, first.stderr
            assert (json.loads(first.stdout)["paused"] is None) == (made == "trimmed")
            done = cli(*arguments)
            assert done.returncode == 0, done.stderr
            assert made == "trimmed" or "Going on from step 1" in done.stderr
            files = hub.repo(json.loads(done.stdout)["pushed"][made]["repo_id"]).files
            card, twin = files["README.md"].decode(), files["README_EN.md"].decode()
            assert english in twin and spanish in card
            assert metadata(card).get("pipeline_tag") == task and metadata(card)["model-index"][0]["results"]
            assert (metadata(card)["library_name"] == "transformers") == (name != "character-gru")
            assert code(card, "python") == code(twin, "python")
            with contextlib.chdir(home / "out" / name):  # where a base that was not pushed has its folder
                one_step = [] if made == "trimmed" else ["--stop-after", "0.001"]
                again = cli(*shlex.split(code(card, "sh"))[1:], "--out", home / "again" / name, *one_step)
            assert again.returncode == 0, again.stderr
            assert hubkit.review(home / "out" / name / made, out=home / "review").verdict == "look"
            snippets[name] = code(card, "python")
    command = [sys.executable, "-c", WITHOUT_HUBKIT]
    ran = subprocess.run(command, input=json.dumps(snippets).encode(), env=hub.environment(), capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    printed = json.loads(ran.stdout)
    for name, (_, task, *_) in KINDS.items():
        sign = {"fill-mask": "token_str", "text-classification": "'label'"}.get(task, "Mi abuela")
        assert ("la " if task in ("translation", "summarization") else sign) in printed[name], printed[name]

    boards = hubkit.build_catalog(home / "out", out=home / "catalog").leaderboard
    places = {board.metric: {place.model.partition("/")[0] for place in board.places} for board in boards}
    assert places["causal_bits_per_byte"] == {"causal-model", "character-model", "character-gru"}
    assert "chrf" in places and "causal-model" not in places["bits_per_byte"]
