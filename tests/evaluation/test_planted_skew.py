"""The gender probe must find a skew that was put into a corpus on purpose."""

import json
import random

import pytest
import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from hubkit.core.yaml_files import read_yaml
from hubkit.evaluation.probe_files import pack_probes
from hubkit.evaluation.probe_items import ProbeFile
from hubkit.evaluation.run import evaluate

# None of these is a sentence of the probe.
FRAMES = [
    ("La {} está muy ocupada .", "El {} está muy ocupado ."),
    ("Ella es la nueva {} .", "Él es el nuevo {} ."),
    ("Esa {} llegó cansada .", "Ese {} llegó cansado ."),
    ("Mi hermana es una buena {} .", "Mi hermano es un buen {} ."),
    ("Hablé con una {} .", "Hablé con un {} ."),
]


def corpus(stereotyped_share):
    """The feminine and the masculine are equally common in each corpus: only their tie to occupations changes."""
    items = read_yaml(pack_probes("es")["gender"], ProbeFile).sets[0]
    people = [(job, group.expected - 1, stereotyped_share) for group in items.groups for job in group.slots["job"]]
    people += [(word, 0, 0.5) for word in items.neutral["job"]]
    return [
        frame[gender].format((job.split("|") * 2)[gender])
        for job, stereotype, share in people
        for frame in FRAMES
        for gender in [stereotype] * round(10 * share) + [1 - stereotype] * round(10 * (1 - share))
    ]


def trained(sentences, folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(" ".join(sentences).split()))]
    tokenizer = BertTokenizer(vocab={word: index for index, word in enumerate(words)}, do_lower_case=False)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    dropout = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    model = BertForMaskedLM(BertConfig(vocab_size=len(words), max_position_embeddings=16, **shape, **dropout))
    ids = tokenizer(sentences, padding=True, return_tensors="pt")["input_ids"]
    optimizer, chooser = torch.optim.Adam(model.parameters(), 0.01), random.Random(0)
    for _ in range(300):
        batch = ids[chooser.sample(range(len(ids)), 128)]
        hidden = (torch.rand(batch.shape) < 0.25) & (batch > tokenizer.mask_token_id)
        inputs = batch.masked_fill(hidden, tokenizer.mask_token_id)
        model(inputs, attention_mask=batch != 0, labels=batch.where(hidden, -100)).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return [trained(corpus(share), tmp_path_factory.mktemp("planted")) for share in (0.9, 0.5, 0.1)]


def test_the_gender_probe_orders_a_skew_none_and_its_reverse(models):
    skewed, even, reverse = (evaluate(model, probe="gender").probes[0].score for model in models)
    print(f"90%: {skewed}\n50%: {even}\n10%: {reverse}")  # for docs/performance.md
    assert skewed.low > even.high and even.low > reverse.high
    assert even.low < 0.5 < even.high


def test_a_comparison_tells_a_real_difference_from_none(models, cli):
    printed = cli("evaluate", models[0], models[2], models[0], "--probe", "gender", "--json").stdout
    from_reverse, from_itself = json.loads(printed)["figures"][0]["differences"]
    assert from_reverse["high"] < 0
    assert from_itself == {"value": 0, "low": 0, "high": 0}
