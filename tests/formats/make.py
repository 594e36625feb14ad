"""Save what this release stores, so that every later one is tested on it. Add an archive; never replace one.

python tests/formats/make.py tests/formats/0.2.0.zip
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import transformers

import hubkit
from hubkit.languages import pack_path

RECIPE = """\
dataset:
  sources:
    - {path: textos.jsonl, credit: Muestra del proyecto hubkit (model-written)}
  language: es
  license: apache-2.0
  about: {title: Un corpus mínimo}
model:
  from: start
  steps: 40
  learning_rate: 0.01
  precision: fp32
tasks:
  temas: {sources: temas.csv, task: classification, language: es, license: apache-2.0}
evaluation:
  probe: [gender]
  seeds: 1
  epochs: 1
  words: 100
  beat_frequencies: false
push:
  dataset: org/corpus
  model: org/modelo
"""
SENTENCE = "El niño come pan."


def save_start(tokenizer_folder):
    """Narrower than any model that hubkit starts itself, which keeps the archive small."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_folder, model_max_length=64)
    shape = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=66, **shape)
    transformers.set_seed(0)
    transformers.RobertaForMaskedLM(config).save_pretrained("start")
    tokenizer.save_pretrained("start")


def store_more():
    """A dataset with a side column and an unused file, and two paused runs with the losses that each ends on."""
    Path("encuesta").mkdir()
    lines = Path("textos.jsonl").read_bytes().splitlines()
    rows = [f"{json.loads(line)['text'][:60].replace(',', '')},Lima" for line in lines]
    Path("encuesta/respuestas.csv").write_text("\n".join(["text,ciudad", *rows]), encoding="utf-8")
    Path("encuesta/notas.doc").write_bytes(b"x")
    hubkit.build_dataset("encuesta", out="survey", language="es", license="apache-2.0")
    shape = {"layers": 1, "width": 64, "length": 16, "kind": "char", "batch_size": 4}
    runs = {
        "scratch": ["train", ["dataset"], {"steps": 4, "precision": "fp32", **shape}],
        "tuning": ["finetune", ["model", "tasks/temas"], {"steps": 4, "seeds": 1, "precision": "fp32"}],
    }
    for out, run in runs.items():
        function, arguments, options = run
        getattr(hubkit, function)(*arguments, out=out, stop_after=0.001, **options)
        measured = getattr(hubkit, function)(*arguments, out="unbroken", **options).manifest.measured
        run.append([loss for _, loss in (measured.training or measured.finetuning.training.effort).loss_curve])
        shutil.rmtree("unbroken")
    Path("paused.json").write_text(json.dumps(runs), encoding="utf-8")


def fill_folder():
    for name, rows in {"textos.jsonl": 60, "temas.csv": 161}.items():
        lines = (pack_path("es", "sample") / name).read_bytes().splitlines(keepends=True)
        Path(name).write_bytes(b"".join(lines[:rows]))
    Path("recipe.yaml").write_text(RECIPE, encoding="utf-8")
    Path("corpus.yaml").write_text(RECIPE.partition("model:")[0] + "tokenizer: {vocab_size: 300}\n", encoding="utf-8")
    save_start(hubkit.run_recipe("corpus.yaml", out=".").tokenizer.path)
    hubkit.run_recipe("recipe.yaml", out=".")
    hubkit.finetune("model", "tasks/temas", out="classifier", epochs=1, seeds=1, precision="fp32")
    with Path("model/README.md").open("a", encoding="utf-8") as card:
        card.write("\n## Gracias\n\nUna línea añadida a la ficha.\n")
    for _ in range(2):
        hubkit.train("dataset", out="unfinished", from_model="model", steps=4, precision="fp32", stop_after=0.001)
    shutil.rmtree(min(Path(".unfinished.hubkit-training").glob("step-*")))
    store_more()
    expected = {
        "sentence": SENTENCE,
        "ids": transformers.AutoTokenizer.from_pretrained("tokenizer")(SENTENCE).input_ids,
        "score": hubkit.score("model", [SENTENCE])[0].score,
        "label": hubkit.predict("classifier", SENTENCE)[0].label,
    }
    Path("expected.json").write_text(json.dumps(expected), encoding="utf-8")


if __name__ == "__main__":
    archive = Path(sys.argv[1]).resolve().with_suffix("")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        fill_folder()
        shutil.make_archive(str(archive), "zip")
