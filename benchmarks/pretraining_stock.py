"""The baselines of pretraining.py: stock transformers alone, given every stock advantage.

python benchmarks/pretraining_stock.py FOLDER ARCHITECTURE SIZE SECONDS RATE BATCH SEED OUT
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch
import transformers

SHAPES = {"tiny": (4, 256, 128), "small": (6, 512, 256)}  # layers, width, length


def new_model(architecture, size, tokenizer):
    layers, width, length = SHAPES[size]
    shape = {"hidden_size": width, "num_hidden_layers": layers, "num_attention_heads": width // 64}
    shape |= {"vocab_size": len(tokenizer), "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
    if architecture == "roberta":
        own = {"intermediate_size": 4 * width, "max_position_embeddings": length + 2, "type_vocab_size": 1}
        own |= {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "layer_norm_eps": 1e-5}
    else:
        own = {"intermediate_size": 2 * width, "max_position_embeddings": length, "sparse_prediction": True}
        own |= {"cls_token_id": 0, "sep_token_id": 2}
    config = transformers.AutoConfig.for_model(architecture, **shape, **own)
    # Plain products are faster than the fused kernel on a CPU.
    return transformers.AutoModelForMaskedLM.from_config(config, attn_implementation="eager")


class Clock(transformers.TrainerCallback):
    """Fits warm-up and decay to a budget of CPU time from the first step, so that no other load can slow a baseline."""

    def __init__(self, seconds):
        self.seconds, self.began = seconds, None

    def spent(self):
        return (time.process_time() - self.began) / self.seconds if self.began else 0.0

    def rate(self, _step):
        return max(0.0, min(self.spent() / 0.05, 1.0, (1 - self.spent()) / 0.5))

    def on_step_begin(self, *_, **__):
        self.began = self.began or time.process_time()

    def on_step_end(self, _arguments, _state, control, **_):
        control.should_training_stop = self.spent() >= 1


def train(folder, architecture, size, seconds, rate, batch, seed, out):
    transformers.set_seed(seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder / "tokenizer")
    model, clock = new_model(architecture, size, tokenizer), Clock(seconds)
    optimizer = torch.optim.AdamW(model.parameters(), rate, betas=(0.9, 0.98), eps=1e-6, fused=True)
    arguments = transformers.TrainingArguments(
        out,
        per_device_train_batch_size=batch,
        max_steps=10**9,
        bf16=bool(torch.cpu.get_capabilities().get("avx512_bf16")),
        use_cpu=True,
        seed=seed,
        save_strategy="no",
        logging_strategy="no",
        disable_tqdm=True,
        dataloader_pin_memory=False,
    )
    transformers.Trainer(
        model,
        arguments,
        transformers.DataCollatorForLanguageModeling(
            tokenizer, mlm_probability=0.3, mask_replace_prob=1.0, random_replace_prob=0.0
        ),
        train_dataset=list(torch.from_numpy(np.load(folder / "train.npy"))),
        optimizers=(optimizer, torch.optim.lr_scheduler.LambdaLR(optimizer, clock.rate)),
        callbacks=[clock],
    ).train()
    if architecture == "roberta":
        model.config.hidden_dropout_prob = model.config.attention_probs_dropout_prob = 0.1  # for fine-tuning
    model.save_pretrained(out)
    tokenizer.model_max_length = SHAPES[size][2]
    tokenizer.save_pretrained(out)


if __name__ == "__main__":
    kinds = (Path, str, str, float, float, int, int, str)
    train(*(kind(argument) for kind, argument in zip(kinds, sys.argv[1:], strict=True)))
