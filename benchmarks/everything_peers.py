"""The peers of everything.py: each does the job of a hubkit call, from the same arguments, and writes no card."""

import pkgutil
import shutil
from importlib import import_module
from pathlib import Path

import datasets
import huggingface_hub
import numpy as np
import pretraining_stock
import tokenizers
import transformers
from finetuning import with_trainer
from minicons.scorer import MaskedLMScorer
from scoring import minicons_scores
from sentence_transformers import SentenceTransformer

import hubkit
from hubkit.tasks.data import read_task
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.tuner import Tuner, load_encoder


def warm_up():
    """So that no row pays for an import."""
    for module in pkgutil.walk_packages(hubkit.__path__, "hubkit."):
        import_module(module.name)
    transformers.logging.set_verbosity_error()
    _ = transformers.Trainer
    fill_mask("encoder", "<mask>"), classify("classifier", "a"), generate("causal", "a", 1)


def train_split(corpus):
    return datasets.load_dataset(corpus, split="train", cache_dir="cache")


def upload(folder, repo_id):
    huggingface_hub.create_repo(repo_id, repo_type="dataset", private=True)
    huggingface_hub.upload_folder(repo_id=repo_id, repo_type="dataset", folder_path=folder, ignore_patterns=".hubkit/*")


def train_tokenizer(corpus, out):
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(train_split(corpus)["text"][:], vocab_size=8192, show_progress=False)
    Path(out).mkdir(parents=True)
    tokenizer.save(f"{out}/tokenizer.json")


def pretrain(corpus, out, tokenizer, size, steps, batch_size, objective="mlm"):
    """As many steps, which do not reach the same loss: pretraining.py measures that."""
    folder, body = Path(out).parent, pretraining_stock.SHAPES[size][2] - 2
    encode = transformers.AutoTokenizer.from_pretrained(shutil.copytree(tokenizer, folder / "tokenizer"))
    rows = train_split(corpus).map(lambda batch: encode(batch["text"], return_attention_mask=False), batched=True)
    ids = np.concatenate([row[1:] for row in rows.with_format("numpy")["input_ids"]])
    blocks = ids[: len(ids) // body * body].reshape(-1, body)
    np.save(folder / "train.npy", np.pad(blocks, [(0, 0), (1, 1)], constant_values=[(0, 0), (0, 2)]))
    architecture = "gpt2" if objective == "clm" else "roberta"
    pretraining_stock.train(folder, architecture, size, steps, 5e-4, batch_size, 0, Path(out))


def finetune(model, dataset, out, **options):
    settings = TaskSettings(**options)
    tuner = Tuner(load_encoder(model), read_task(dataset, settings), settings)
    tuned = with_trainer(tuner, 0, out)
    tuner.predict_test(tuned)
    tuned.save_pretrained(out)


def score(model, file):
    peer = MaskedLMScorer(model, "cpu")
    peer.tokenizer.batch_encode_plus = peer.tokenizer.__call__  # minicons calls a name that transformers 5 dropped
    minicons_scores(peer, sorted(Path(file).read_text(encoding="utf-8").splitlines(), key=len), 4)


def fill_mask(model, text):
    """It proposes single tokens, where hubkit searches for whole words of up to three."""
    transformers.pipeline("fill-mask", model, device="cpu")(text)


def classify(model, text):
    transformers.pipeline("text-classification", model, device="cpu")(text, top_k=None)


def generate(model, text, max_tokens, **_):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    writer = transformers.AutoModelForCausalLM.from_pretrained(model)
    transformers.set_seed(0)
    ids = writer.generate(**tokenizer(text, return_tensors="pt"), max_new_tokens=max_tokens, do_sample=True)
    tokenizer.decode(ids[0])


def embed(model, file, out):
    rows = datasets.Dataset.from_json(file, cache_dir="cache")
    vectors = SentenceTransformer(model, device="cpu").encode(rows["text"][:], batch_size=64)
    rows.add_column("embedding", vectors.tolist()).to_parquet(f"{out}.parquet")
