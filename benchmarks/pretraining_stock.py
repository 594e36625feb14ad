"""The baselines of pretraining.py: stock transformers alone, given every stock advantage.

python benchmarks/pretraining_stock.py FOLDER ARCHITECTURE SIZE STEPS RATE BATCH SEED OUT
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
    if architecture == "gpt2":
        own = {"n_positions": length, "activation_function": "gelu", "use_cache": False}
        own |= dict.fromkeys(["resid_pdrop", "embd_pdrop", "attn_pdrop"], 0.0)
    elif architecture == "roberta":
        own = {"intermediate_size": 4 * width, "max_position_embeddings": length + 2, "type_vocab_size": 1}
        own |= {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "layer_norm_eps": 1e-5}
    else:
        own = {"intermediate_size": 2 * width, "max_position_embeddings": length, "sparse_prediction": True}
        own |= {"cls_token_id": 0, "sep_token_id": 2}
    config = transformers.AutoConfig.for_model(architecture, **shape, **own)
    # Plain products are faster than the fused kernel on a CPU.
    return auto_class(architecture).from_config(config, attn_implementation="eager")


def auto_class(architecture):
    return transformers.AutoModelForCausalLM if architecture == "gpt2" else transformers.AutoModelForMaskedLM


def load_blocks(path, architecture):
    """Framed by <s> and </s> for an encoder, and plain cuts of the joined documents for a causal model."""
    framed = torch.from_numpy(np.load(path))
    ids, length = framed[:, 1:-1].flatten(), framed.shape[1]
    return ids[: len(ids) // length * length].view(-1, length) if architecture == "gpt2" else framed


class Pace(transformers.TrainerCallback):
    """The seconds that each step takes, with its batch."""

    def __init__(self):
        self.ends = []

    def on_step_end(self, *_, **__):
        self.ends.append(time.monotonic())

    def seconds_a_step(self):
        return float(np.median(np.diff(self.ends)))


def train(folder, architecture, size, steps, rate, batch, seed, out):
    transformers.set_seed(seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder / "tokenizer")
    model, pace = new_model(architecture, size, tokenizer), Pace()
    optimizer = torch.optim.AdamW(model.parameters(), rate, betas=(0.9, 0.98), eps=1e-6, fused=True)
    schedule = transformers.get_wsd_schedule(optimizer, steps // 20, steps // 2, steps, decay_type="linear")
    arguments = transformers.TrainingArguments(
        out,
        per_device_train_batch_size=batch,
        max_steps=steps,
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
            tokenizer, architecture != "gpt2", mlm_probability=0.3, mask_replace_prob=1.0, random_replace_prob=0.0
        ),
        train_dataset=list(load_blocks(folder / "train.npy", architecture)),
        optimizers=(optimizer, schedule),
        callbacks=[pace],
    ).train()
    if architecture == "roberta":
        model.config.hidden_dropout_prob = model.config.attention_probs_dropout_prob = 0.1  # for fine-tuning
    model.save_pretrained(out)
    tokenizer.model_max_length = SHAPES[size][2]
    tokenizer.save_pretrained(out)
    (out / "pace.txt").write_text(str(pace.seconds_a_step()), encoding="utf-8")


if __name__ == "__main__":
    kinds = (Path, str, str, int, float, int, int, Path)
    train(*(kind(argument) for kind, argument in zip(kinds, sys.argv[1:], strict=True)))
