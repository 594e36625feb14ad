"""ELMo (Peters et al. 2018): forward and backward LSTM language models over each token's characters.

It is pretrained in each direction by itself, and used as an encoder. Shapes: B rows, T tokens, D width, V vocabulary.
"""

from dataclasses import replace
from typing import Any

import torch

from hubkit.models import initialise as init
from hubkit.models.architecture import Corpus
from hubkit.models.plain_torch import plain_architecture

CHARACTERS = 384  # enough for the alphabet of byte-level tokenizers; a later character is spelt in its UTF-8 bytes
BEGIN, END = CHARACTERS, CHARACTERS + 1
MASKS_KEPT = 0.1  # of a batch's: as word dropout, they teach it to read past the other gaps of a text


def plain_torch(config: dict[str, Any]) -> torch.nn.Module:
    nn, size, width = torch.nn, config["vocab_size"], config["hidden_size"]
    model = nn.Module()
    model.embedding = tokens = nn.Module()
    tokens.register_buffer("spellings", torch.zeros(size, config["spelling_length"], dtype=torch.int16))
    tokens.characters = nn.Embedding(config["num_characters"], 16)
    filters = {span: span * width // 8 for span in range(1, 6)}
    tokens.convolutions = nn.Sequential(*(nn.Conv1d(16, count, span) for span, count in filters.items()))
    found = sum(filters.values())
    tokens.highways = nn.Sequential(nn.Linear(found, 2 * found), nn.Linear(found, 2 * found))
    tokens.projection = nn.Sequential(nn.Linear(found, width), nn.LayerNorm(width))
    model.layers = nn.ModuleList(nn.Module() for _ in range(config["num_hidden_layers"]))
    for layer in model.layers:
        layer.forwards, layer.backwards = (nn.LSTM(width, width, batch_first=True) for _ in range(2))
    for layer in (tokens, *model.layers):
        layer.share = nn.Parameter(torch.zeros(()))  # of the mix, before a softmax
    model.dropout = nn.Dropout(0.0)
    model.output = nn.Linear(width, size)  # both directions share it
    return model


def token_vectors(tokens: Any, ids: torch.Tensor) -> torch.Tensor:
    """Character convolutions, their maxima, and highway layers. A repeated token is read once."""
    distinct, places = ids.unique(return_inverse=True)
    characters = tokens.characters(tokens.spellings[distinct].long()).mT
    found = torch.cat([convolution(characters).max(-1).values for convolution in tokens.convolutions], -1).relu()
    for highway in tokens.highways:
        change, gate = highway(found).chunk(2, -1)
        found = found + (gate - 1).sigmoid() * (change.relu() - found)
    return torch.nn.functional.embedding(places, tokens.projection(found).float())


def reverse(states: torch.Tensor, visible: torch.Tensor | None) -> torch.Tensor:
    """Each row's own tokens, so that padding stays on the right, where it reaches none of them."""
    if visible is None:
        return states.flip(1)
    places = (visible.sum(1, keepdim=True) - 1 - torch.arange(states.shape[1], device=states.device)) % states.shape[1]
    return states.gather(1, places[..., None].expand_as(states))


def both_directions(model: Any, ids: torch.Tensor, visible: torch.Tensor | None) -> list[list[torch.Tensor]]:
    """For the input and each layer, the (B, T, D) states of each direction, in the order in which it reads."""
    tokens = token_vectors(model.embedding, ids)
    states = [[tokens, reverse(tokens, visible)]]
    for depth, layer in enumerate(model.layers):
        pairs = zip((layer.forwards, layer.backwards), states[-1], strict=True)
        with torch.autocast(ids.device.type, enabled=False):  # many CPUs have no LSTM kernel in half precision
            states.append([lstm(model.dropout(below))[0] + (below if depth else 0) for lstm, below in pairs])
    return states


def hidden_states(model: Any, ids: torch.Tensor, visible: torch.Tensor | None) -> torch.Tensor:
    """(B, T, 2D): a weighted mean of the normalised layers. A task's linear head stands in for the paper's scale."""
    shares = torch.stack([layer.share for layer in (model.embedding, *model.layers)]).softmax(0)
    layers = [torch.cat([ahead, reverse(back, visible)], -1) for ahead, back in both_directions(model, ids, visible)]
    stacked = torch.nn.functional.layer_norm(torch.stack(layers), layers[0].shape[-1:])
    return (shares[:, None, None, None] * stacked).sum(0)


def contexts(model: Any, ids: torch.Tensor, visible: torch.Tensor | None) -> torch.Tensor:
    """(2, B, T, D): what each direction has read just before it reaches a token."""
    top = both_directions(model, ids, visible)[-1]
    ahead, back = (torch.nn.functional.pad(states, (0, 0, 1, -1)) for states in top)
    return torch.stack([ahead, reverse(back, visible)])


def lm_states(model: Any, ids: torch.Tensor, visible: torch.Tensor | None) -> torch.Tensor:
    """Their sum multiplies the two predictions, and counts the output's bias, a token's frequency, once."""
    return contexts(model, ids, visible).sum(0)


def pretraining_loss(model: Any, batch: dict[str, torch.Tensor]) -> torch.Tensor:
    """The mean over both directions and every token, times the count of labels that the loop divides by."""
    masked, positions, labels = batch["input_ids"], batch["positions"], batch["labels"]
    hidden, kept = labels.where(labels >= 0, masked.gather(1, positions)), round(MASKS_KEPT * labels.shape[1])
    text, read = masked.scatter(1, positions, hidden), masked.scatter(1, positions[:, kept:], hidden[:, kept:])
    logits = model.output(model.dropout(contexts(model, read, None)[:, :, 1:-1])).float()
    mean = torch.nn.functional.cross_entropy(logits.flatten(0, 2), text[:, 1:-1].flatten().repeat(2))
    return mean * batch["label_counts"].sum()


def initialise(model: Any, corpus: Corpus) -> None:
    init.output_from_counts(model, corpus.stream)
    spellings = model.embedding.spellings
    for token, number in corpus.tokenizer.get_vocab().items():
        codes = [code for letter in token for code in ([ord(letter)] if ord(letter) < CHARACTERS else letter.encode())]
        spelt = [BEGIN, *codes[: spellings.shape[1] - 2], END]
        spellings[number, : len(spelt)] = torch.tensor(spelt)


ELMO = replace(
    plain_architecture(
        "elmo", plain_torch, hidden_states, lm_states, spelling_length=24, num_characters=END + 1, directions=2
    ),
    initialise=initialise,
    pretraining_loss=pretraining_loss,
)
