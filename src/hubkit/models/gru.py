"""A small recurrent model of the next token: the baseline that a transformer is compared with."""

from typing import Any

import torch

from hubkit.models.plain_torch import plain_architecture

EXAMPLE = """ids = tokenizer.encode({text}).ids
unread, state = ids, None
with torch.no_grad():
    for _ in range({count}):
        states, state = model.gru(model.embedding(torch.tensor([unread])), state)
        unread = torch.multinomial(model.output(states[0, -1]).softmax(-1), 1).tolist()
        if unread == [config["eos_token_id"]]:
            break
        ids = ids + unread
print(tokenizer.decode(ids))"""


def plain_torch(config: dict[str, Any]) -> torch.nn.Module:
    size, width = config["vocab_size"], config["hidden_size"]
    model = torch.nn.Module()
    model.embedding = torch.nn.Embedding(size, width)
    model.gru = torch.nn.GRU(width, width, config["num_hidden_layers"], batch_first=True)
    model.output = torch.nn.Linear(width, size)
    return model


def hidden_states(model: Any, ids: torch.Tensor, visible: torch.Tensor | None) -> torch.Tensor:
    """Padding is on the right, where it cannot reach an earlier state."""
    with torch.autocast(ids.device.type, enabled=False):  # the recurrence has no fast kernel in half precision
        return model.gru(model.dropout(model.embedding(ids)))[0]


GRU = plain_architecture("gru", plain_torch, hidden_states)
