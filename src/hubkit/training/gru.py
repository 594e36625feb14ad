"""A small recurrent model of the next token: the baseline that a transformer is compared with.

transformers has no such class, so the weights are named for plain torch modules, which the card shows how to load.
"""

from typing import Any

import torch
import transformers
from torch import Tensor, nn
from transformers.modeling_outputs import CausalLMOutput


class GruConfig(transformers.PreTrainedConfig):
    model_type = "gru"

    vocab_size: int = 256
    hidden_size: int = 256
    num_hidden_layers: int = 1
    max_position_embeddings: int = 128  # the length that it was trained on
    use_cache: bool = False


class GruForCausalLM(transformers.PreTrainedModel, transformers.GenerationMixin):
    config_class = GruConfig

    def __init__(self, config: GruConfig) -> None:
        super().__init__(config)
        self.embedding = nn.Embedding(config.vocab_size, config.hidden_size)
        self.gru = nn.GRU(config.hidden_size, config.hidden_size, config.num_hidden_layers, batch_first=True)
        self.dropout = nn.Dropout(0.0)
        self.output = nn.Linear(config.hidden_size, config.vocab_size)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        """torch's own starting values suit a recurrent model, and those of transformers do not."""

    def get_input_embeddings(self) -> nn.Module:
        return self.embedding

    def get_output_embeddings(self) -> nn.Module:
        return self.output

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> CausalLMOutput:
        """Rows are padded on the right, where padding cannot reach an earlier state."""
        # The recurrence has no fast kernel in half precision.
        with torch.autocast(input_ids.device.type, enabled=False):
            states = self.gru(self.dropout(self.embedding(input_ids)))[0]
        return CausalLMOutput(logits=self.output(self.dropout(states)))


transformers.AutoConfig.register(GruConfig.model_type, GruConfig)
transformers.AutoModelForCausalLM.register(GruConfig, GruForCausalLM)
