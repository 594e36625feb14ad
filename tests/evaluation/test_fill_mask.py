import json
import math

import pytest
import torch

from hubkit import HubkitError
from hubkit.inference.fill_mask import fill_mask
from hubkit.inference.scorer import Scorer


def test_targets_that_share_their_first_piece_are_scored_whole(bert, plainly):
    fills = fill_mask(bert, "la <mask> llegó", targets="enfermera,enfermero")
    assert {filled.word for filled in fills} == {"enfermera", "enfermero"}
    assert fills[0].probability > fills[1].probability
    for filled in fills:
        ids = bert.tokenizer(filled.sentence)["input_ids"]
        expected = plainly(bert, ids, [2, 3]) + plainly(bert, ids, [3])
        assert math.log(filled.probability) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("word", "pieces"), [("a", 1), ("ñu", 4)])
def test_a_target_is_scored_with_the_space_before_it(byte_level, plainly, word, pieces):
    ids = byte_level.tokenizer(f"el {word} ya")["input_ids"]
    expected = sum(plainly(byte_level, ids, range(at, 3 + pieces)) for at in range(3, 3 + pieces))
    filled = fill_mask(byte_level, "el <mask> ya", targets=[word])[0]
    assert math.log(filled.probability) == pytest.approx(expected, abs=1e-3)


def test_a_word_of_one_piece_has_the_probability_that_the_pipeline_gives(bert, bert_folder):
    from transformers import pipeline

    theirs = pipeline("fill-mask", str(bert_folder))("mi [MASK] llegó", targets=["madre"])[0]["score"]
    assert fill_mask(bert, "mi [MASK] llegó", targets="madre")[0].probability == pytest.approx(theirs, rel=1e-3)


@pytest.mark.parametrize("text", ["mi <mask> llegó", "<mask> llegó", "¿<mask>?", "la casa " * 40 + "<mask>."])
def test_proposals_are_ranked_words_with_the_probability_they_have_as_targets(bert, byte_level, text):
    for scorer in (bert, byte_level):
        fills = fill_mask(scorer, text, top=3)
        assert len(fills) == 3 and all(filled.word.isalnum() for filled in fills)
        again = fill_mask(scorer, text, targets=[filled.word for filled in fills])
        assert [filled.word for filled in again] == [filled.word for filled in fills]
        assert [f.probability for f in again] == pytest.approx([f.probability for f in fills], rel=1e-3)


def test_a_word_cut_inside_a_letter_is_proposed_whole_and_readable(bytes_folder):
    scorer = Scorer.open(bytes_folder)
    ids = scorer.tokenizer("el año.", return_tensors="pt")["input_ids"].to(scorer.model.device)
    word = range(3, 7)  # Ġa, the two bytes of ñ, o
    rows = ids.repeat(4, 1)
    for row, start in enumerate(word):
        rows[row, start : word.stop] = scorer.tokenizer.mask_token_id
    optimizer = torch.optim.Adam(scorer.model.parameters(), 0.005)
    for _ in range(60):
        scorer.model(rows, labels=ids.where(rows != ids, -100)).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    assert "año" in [filled.word for filled in fill_mask(scorer, "el <mask>.", max_pieces=4)]


def test_several_masks_are_filled_together(bert, plainly):
    ids = bert.tokenizer("la enfermera es mi madre")["input_ids"]
    expected = plainly(bert, ids, [2, 3, 6]) + plainly(bert, ids, [3, 6]) + plainly(bert, ids, [6])
    filled = fill_mask(bert, "la <mask> es mi <mask>", targets="enfermera madre")[0]
    assert filled.sentence == "la enfermera es mi madre"
    assert math.log(filled.probability) == pytest.approx(expected, abs=1e-3)
    assert [len(filled.word.split()) for filled in fill_mask(bert, "la <mask> es mi <mask>", top=2)] == [2, 2]


@pytest.mark.parametrize(
    ("text", "targets", "message"),
    [
        ("mi casa", [], "has 0"),
        ("<mask> " * 9, [], "has 9"),
        ("mi <mask>", ["猫"], "cannot spell"),
        ("<mask> <mask>", ["casa"], "must be 2 words"),
        ("mi <mask>", [" , "], "no word"),
    ],
)
def test_a_wrong_question_is_refused(bert, text, targets, message):
    with pytest.raises(HubkitError, match=message):
        fill_mask(bert, text, targets=targets)


def test_the_command_takes_targets(cli, bert_folder):
    printed = json.loads(cli("fill-mask", bert_folder, "mi <mask>", "--targets", "casa, madre", "--json").stdout)
    assert {entry["sentence"] for entry in printed} == {"mi casa", "mi madre"}


@pytest.mark.parametrize("text", ["mi <mask> llegó", "<mask> es la casa", "la madre es <mask>."])
@pytest.mark.parametrize("top", [1, 3])
def test_pruning_finds_the_best_of_every_word_of_up_to_two_pieces(bert, text, top):
    tokens = [token for token in bert.tokenizer.get_vocab() if token.removeprefix("##").isalpha()]
    starts, ends = [t for t in tokens if "#" not in t], ["", *(t[2:] for t in tokens if "#" in t)]
    every = fill_mask(bert, text, targets=sorted({start + end for start in starts for end in ends}))[:top]
    found = fill_mask(bert, text, top=top, max_pieces=2)
    assert [filled.word for filled in found] == [filled.word for filled in every]
    assert [f.probability for f in found] == pytest.approx([f.probability for f in every], rel=1e-3)


def test_a_long_word_wins_where_it_is_likelier_and_costs_no_pass_where_it_cannot(bert_folder, monkeypatch):
    scorer = Scorer.open(bert_folder)
    lessons = [("la enfermera llegó", [2, 3]), ("la enfermera llegó", [3]), ("mi casa es", [2])]
    lessons += [("la casa llegó", [2]), ("la madre llegó", [2])]
    optimizer = torch.optim.Adam(scorer.model.parameters(), 0.005)
    for _ in range(40):
        for sentence, hidden in lessons:
            ids = scorer.tokenizer(sentence, return_tensors="pt")["input_ids"].to(scorer.model.device)
            row = ids.clone()
            row[0, hidden] = scorer.tokenizer.mask_token_id
            scorer.model(row, labels=ids.where(row != ids, -100)).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    assert fill_mask(scorer, "la <mask> llegó", top=1)[0].word == "enfermera"
    asked, distributions = [], scorer.distributions
    monkeypatch.setattr(scorer, "distributions", lambda rows, **how: asked.extend(rows) or distributions(rows, **how))
    assert fill_mask(scorer, "mi <mask> es", top=1)[0].word == "casa"
    assert len(asked) == 3  # one row for each number of pieces
