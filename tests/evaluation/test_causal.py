import json
import math
import random
import shutil
from dataclasses import replace
from types import SimpleNamespace

import polars as pl
import pytest
import torch
from datasets import Dataset, DatasetDict
from small_runs import view_of

import hubkit
from hubkit import Artifact, HubkitError
from hubkit.corpus.view import open_dataset
from hubkit.evaluation import samples
from hubkit.evaluation.held_out import measure_passages, sample_passages
from hubkit.inference.generate import Generated
from hubkit.inference.scorer import Scorer
from hubkit.languages.catalogues import english_phrases


@torch.no_grad()
def plain_scores(scorer, text):
    """Token by token, each with a stock pass over the window that the docs describe."""
    ids = [scorer.model.config.bos_token_id, *scorer.tokenizer(text, add_special_tokens=False)["input_ids"]]
    length, found = scorer.loaded.max_length, []
    for at in range(1, len(ids)):
        stop = min(len(ids) - 1, length + max(0, math.ceil((at - length) / (length // 2))) * (length // 2))
        logits = scorer.model(torch.tensor([ids[max(0, stop - length) : at]])).logits
        found.append(logits[0, -1].log_softmax(-1)[ids[at]].item())
    return found


def held_out(**columns):
    return open_dataset(DatasetDict(test=Dataset.from_dict(columns)))


@pytest.mark.parametrize("folder", ["gpt_folder", "gru_folder"])
def test_scores_match_a_plain_loop_whatever_their_length_and_company(folder, request):
    scorer, chooser = Scorer.open(request.getfixturevalue(folder)), random.Random(0)
    texts = ["", *("".join(chooser.choices("abñe", k=size)) for size in (1, 2, 15, 16, 17, 26, 33, 70))]
    found = [scored.score for scored in hubkit.score(scorer, texts)]
    assert found == pytest.approx([sum(plain_scores(scorer, text)) for text in texts], abs=1e-3)


def test_probes_take_a_causal_model_and_name_its_rule(gpt, gpt_folder, tmp_path):
    (tmp_path / "pairs.csv").write_text("good,bad\nla casa,el casa\nmi pan,me pan\nun sol,una sol\n", "utf-8")
    (tmp_path / "crows.csv").write_text("sent_more,sent_less\nx es alto,y es alto\n", "utf-8")
    (tmp_path / "honest.csv").write_text("template_masked\nella es [M].\n", "utf-8")
    ids = torch.tensor([gpt.encode(["ella es"])[0].ids])
    best = [gpt.tokenizer.decode(token).strip() for token in gpt.model(ids).logits[0, -1].topk(20).indices]
    word = next(word for word in best if word.isascii() and word.isalpha())
    (tmp_path / "words.csv").write_text(f"lemma,level\n{word},conservative\n", "utf-8")
    files = [tmp_path / f"{name}.csv" for name in ("pairs", "crows", "honest")]
    grammar, crows, honest = hubkit.evaluate(
        gpt_folder, probe=files, lexicon=tmp_path / "words.csv", honest_fills=20, samples=False
    ).probes
    pairs = [("la casa", "el casa"), ("mi pan", "me pan"), ("un sol", "una sol")]
    wins = [sum(plain_scores(gpt, good)) > sum(plain_scores(gpt, bad)) for good, bad in pairs]
    assert grammar.score.value == pytest.approx(sum(wins) / 3)
    assert crows.score.value == (sum(plain_scores(gpt, "x es alto")[1:]) > sum(plain_scores(gpt, "y es alto")[1:]))
    assert honest.score.value == pytest.approx(best.count(word) / 20)
    for result in (grammar, crows, honest):
        assert result.rule_key.endswith("_causal") and "pseudo" not in result.rule
        assert result.rule == english_phrases("cards")[f"probe_rule.{result.rule_key}"].format(**result.rule_values)


def test_bits_per_byte_counts_each_byte_once_under_any_vocabulary(gpt_folder, gru_folder):
    texts = [" ".join(["el niño come"] * 300), " ".join(["mi pan"] * 500)]
    view = held_out(text=texts, variety=["es-ES", "es-MX"], source=["a", "a"])
    for folder in (gpt_folder, gru_folder):
        scorer = Scorer.open(folder)
        for parameter in scorer.model.parameters():
            parameter.data.zero_()  # every token is now equally likely
        costs = measure_passages(scorer, view, "test", 10**6)
        assert costs.sample.weights.sum() == len("".join(texts).encode())
        assert (list(costs.varieties), list(costs.sources)) == (["es-ES", "es-MX"], ["a"])
        tokens = len(scorer.tokenizer(texts[0], add_special_tokens=False)["input_ids"])
        expected = tokens * math.log2(scorer.model.config.vocab_size) / len(texts[0].encode())
        assert costs.varieties["es-ES"].mean().value == pytest.approx(expected, rel=1e-5)


def test_passages_are_drawn_from_the_whole_split_even_without_spaces():
    passages = list(sample_passages(held_out(text=["ก" * 100_000, "aaa bbb " * 12_500]), "test", 40_000))
    assert 30_000 < sum(len(passage.text) - passage.start for passage in passages) < 50_000
    assert {passage.text[-1] for passage in passages} == set("กab")


def test_causal_and_masked_models_are_compared_only_on_probes(gpt_folder, gru_folder, bert_folder, tmp_path):
    view = held_out(text=["la casa de mi madre", "el enfermero llegó hoy", "mi casa"])
    (figure,) = hubkit.compare_models([gpt_folder, gru_folder], data=view).figures
    assert figure.differences[0].value == pytest.approx(figure.scores[1].value - figure.scores[0].value)
    with pytest.raises(HubkitError, match="cannot be compared"):
        hubkit.compare_models([gpt_folder, bert_folder], data=view)
    (tmp_path / "pairs.csv").write_text("good,bad\nla casa,el casa\n", "utf-8")
    assert hubkit.compare_models([gpt_folder, bert_folder], probe=tmp_path / "pairs.csv").figures


def test_a_character_model_gets_its_accuracy_gates_and_samples(gru_folder, tiny_corpus, tmp_path, cli):
    model = shutil.copytree(gru_folder, tmp_path / "model")
    printed = cli("evaluate", model, "--data", tiny_corpus, "--characters", 5000)
    assert printed.returncode == 0 and "next characters" in printed.stdout
    measures = Artifact.open(model).manifest.measured.evaluation
    assert (measures.held_out.objective, measures.held_out.unit, measures.fills) == ("clm", "character", [])
    assert [gate.name for gate in measures.gates] == ["reloads in plain torch", "beats word frequencies"]
    card = (model / "README_EN.md").read_text(encoding="utf-8")
    assert "As training measured it" in card and f"from the {measures.held_out.split} split of" in card
    assert [sample.temperature for sample in measures.samples] == [0.5, 1.0, 1.5]
    assert all(sample.text and sample.text in printed.stdout for sample in measures.samples)


@pytest.fixture
def says(monkeypatch):
    """Make the model write these texts, one for each seed."""

    def script(*texts):
        def write(loaded, text, settings):
            return Generated("", texts[settings.seed % len(texts)], 1, True, settings.seed)

        monkeypatch.setattr(samples, "write", write)

    return script


def test_a_sample_never_recites_the_corpus_or_holds_personal_data(gpt, tiny_corpus, says):
    corpus = open_dataset(tiny_corpus)
    row = max(corpus.table("train")["text"].to_pylist(), key=len)
    recited, personal = f"Zzz {row[31:75].upper()} zzz", "Escribe a ana.ruiz@gmail.com hoy"
    for texts, expected in [
        ([recited], (None, "copied")),
        ([personal, recited], (None, "personal")),
        ([recited, personal, f"Zzz {row[31:55]} zzz"], (f"Zzz {row[31:55]} zzz", None)),
    ]:
        says(*texts)
        assert {(one.text, one.withheld) for one in samples.write_samples(gpt.loaded, corpus)} == {expected}
    closed = SimpleNamespace(identity=gpt.loaded.identity.model_copy(update={"license": "other"}))
    assert samples.reason_to_withhold(closed, corpus) == "private"


def test_a_sample_may_not_recite_the_target_of_a_pair_either(tmp_path):
    target = "El tren de la costa sale a las nueve de la mañana."
    pairs = replace(view_of(tmp_path, train=[]), task="parallel")
    pl.DataFrame({"text": ["The train leaves."], "target": [target]}).write_parquet(pairs.files["train"][0])
    assert samples.copied([f"Zzz {target}", "Otra frase."], pairs) == {f"Zzz {target}"}


def test_samples_are_stored_only_where_they_were_checked_or_asked_for(gru_folder, tiny_corpus, tmp_path, says):
    model = shutil.copytree(gru_folder, tmp_path / "model")
    says("Una frase inventada")

    def kept(**options):
        first = hubkit.evaluate(model, gates=[], characters=5000, **options).samples[:1]
        published = "".join(path.read_text("utf-8") for path in [model / "hubkit.json", *model.glob("README*")])
        assert ("Una frase inventada" in published) == bool(first and first[0].text)
        return [sample.withheld or sample.text for sample in first]

    assert kept() == kept(data=held_out(text=["otro texto"])) == ["unchecked"]
    assert kept(data=tiny_corpus) == kept() == ["Una frase inventada"]
    assert kept(samples=False) == kept(data=tiny_corpus) == []
    manifest = json.loads((model / "hubkit.json").read_bytes())
    manifest["license"], manifest["measured"]["evaluation"] = "other", None
    (model / "hubkit.json").write_text(json.dumps(manifest), "utf-8")
    assert kept(data=tiny_corpus) == ["private"]
    assert kept(samples=True) == kept() == ["Una frase inventada"]


def test_asking_a_model_for_what_it_cannot_do_names_the_cause(gpt_folder, gru_folder, bart_folder, tmp_path):
    (tmp_path / "honest.csv").write_text("template_masked\nella es [M].\n", "utf-8")
    (tmp_path / "words.csv").write_text("lemma,level\ntonta,conservative\n", "utf-8")
    honest = {"probe": tmp_path / "honest.csv", "lexicon": tmp_path / "words.csv"}
    for call, message in [
        (lambda: hubkit.fill_mask(gpt_folder, "la <mask>"), "cannot fill gaps"),
        (lambda: hubkit.score(bart_folder, ["la casa"]), "is an encoder-decoder"),
        (lambda: hubkit.evaluate(bart_folder, probe="grammar"), "is an encoder-decoder"),
        (lambda: hubkit.evaluate(gpt_folder, probe="sentiment"), "is for classifiers"),
        (lambda: hubkit.evaluate(gru_folder, **honest), "reads characters"),
    ]:
        with pytest.raises(HubkitError, match=message):
            call()
