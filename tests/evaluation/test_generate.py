import json
import random

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from hubkit import HubkitError, generate
from hubkit.inference.generate import write
from hubkit.inference.scorer import Scorer
from hubkit.inference.settings import GenerateSettings


def written(scorer, text="", stream=None, **options):
    return write(scorer.loaded, text, GenerateSettings.parse(options), stream)


def reciting(folder, ids):
    """The model, made to answer with these tokens, and the list of the lengths that it was asked at."""
    scorer, waiting, asked = Scorer.open(folder), iter(ids), []

    def answer(module, arguments, options, output):
        cache = output.get("past_key_values")
        asked.append(cache.get_seq_length() if cache else options["input_ids"].shape[1])
        output.logits[:, -1, next(waiting)] += 1000

    scorer.model.register_forward_hook(answer, with_kwargs=True)
    return scorer, asked


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"temperature": 0}, {}),
        ({"beams": 3}, {"num_beams": 3}),
        ({"temperature": 1.3, "seed": 5}, {"do_sample": True, "temperature": 1.3, "top_k": 0}),
        ({"top_k": 4, "top_p": 0.9, "seed": 5}, {"do_sample": True, "temperature": 0.8, "top_k": 4, "top_p": 0.9}),
    ],
)
def test_it_writes_what_stock_transformers_writes(gpt, gpt_folder, ours, theirs):
    ids = torch.tensor([[0, *gpt.tokenizer("la casa")["input_ids"]]])
    model = AutoModelForCausalLM.from_pretrained(gpt_folder)
    torch.manual_seed(5)
    stock = model.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=20, **theirs)[0, ids.shape[1] :]
    expected = [letter for letter in gpt.tokenizer.decode(stock, skip_special_tokens=True) if letter != "\ufffd"]
    found = written(gpt, "la casa", max_tokens=20, **ours).text
    assert found and list(filter(str.isprintable, found)) == list(filter(str.isprintable, expected))


def test_it_streams_whole_characters_across_windows_and_stops_at_the_end_token(gpt, gpt_folder):
    chooser = random.Random(0)
    for prompt in ["", "Había", "ñ" * 100]:
        text = "".join(chooser.choices(" añ¿中😀\n", k=40))
        scorer, asked = reciting(gpt_folder, [*gpt.tokenizer(text)["input_ids"], 0])
        pieces = []
        result = written(
            scorer, prompt, lambda piece, pieces=pieces, asked=asked: pieces.append((piece, len(asked))), max_tokens=500
        )
        assert (result.text, result.ended) == (text, True)
        assert "".join(piece for piece, _ in pieces) == text
        assert pieces[0][1] <= 4 and max(asked) == 32


def test_half_a_character_and_control_codes_are_not_written(gpt, gpt_folder):
    scorer, _ = reciting(gpt_folder, gpt.tokenizer("a\x1b[2Jñ")["input_ids"])
    result = written(scorer, max_tokens=6)
    assert (result.text, result.tokens, result.ended) == ("a[2J", 6, False)


def test_a_special_token_is_never_written(gru_folder):
    scorer = Scorer.open(gru_folder)
    scorer.model.output.bias.data[scorer.tokenizer.convert_tokens_to_ids(["<s>", "<pad>", "<unk>", "<mask>"])] += 1000
    assert len(written(scorer, "El", max_tokens=8, temperature=0).text) == 8


def test_a_seed_repeats_a_text_and_leaves_the_caller_s_random_numbers_alone(gru_folder):
    scorer = Scorer.open(gru_folder)
    before = torch.get_rng_state()
    first = written(scorer, "El", max_tokens=40)
    assert torch.equal(torch.get_rng_state(), before)
    assert written(scorer, "El", max_tokens=40, seed=first.seed) == first
    assert written(scorer, "El", max_tokens=40, seed=1).text != written(scorer, "El", max_tokens=40, seed=2).text
    assert written(scorer, "El", max_tokens=40, beams=2).seed is None


@pytest.mark.parametrize("beams", [1, 3])
def test_an_encoder_decoder_rewrites_as_in_stock_transformers(bart_folder, beams):
    tokenizer, model = AutoTokenizer.from_pretrained(bart_folder), AutoModelForSeq2SeqLM.from_pretrained(bart_folder)
    stock = model.generate(**tokenizer("la casa", return_tensors="pt"), num_beams=beams, max_new_tokens=12)
    expected = tokenizer.decode(stock[0], skip_special_tokens=True).replace("\ufffd", "")
    found = generate(bart_folder, "la casa", beams=beams, max_tokens=12).text
    assert found and list(filter(str.isprintable, found)) == list(filter(str.isprintable, expected))


def test_the_command_prints_the_prompt_and_what_follows(cli, gpt_folder):
    command = ["generate", gpt_folder, "Érase <|endoftext|>", "--max-tokens", 9, "--seed", 3]
    result = json.loads(cli(*command, "--json").stdout)
    assert cli(*command).stdout == f"Érase <|endoftext|>{result['text']}\n"
    assert "--seed" in cli("generate", gpt_folder, "--max-tokens", 2).stderr


def test_what_cannot_be_written_is_refused(bert_folder, classifier_folder, bart_folder, gpt_folder):
    for model, text, options, message in [
        (bert_folder, "la", {}, "cannot write text"),
        (classifier_folder, "la", {}, "cannot write text"),
        (bart_folder, " ", {}, "rewrites a text"),
        (bart_folder, "x" * 99, {}, "give it in parts"),
        (gpt_folder, "\udcff", {}, "not valid Unicode"),
        (gpt_folder, "la", {"top_p": 0}, "top_p"),
    ]:
        with pytest.raises(HubkitError, match=message):
            generate(model, text, **options)
    damaged = Scorer.open(gpt_folder)
    damaged.model.transformer.ln_f.bias.data[0] = torch.nan
    with pytest.raises(HubkitError, match="NaN"):
        written(damaged, "la", temperature=0)
