"""Running the shipped recipes at toy size, with stand-ins for the texts and the models that they name."""

import csv
import json
import shutil

from ruamel.yaml import YAML

from hubkit.core.artifact import Artifact
from hubkit.core.resources import shipped

# By recipe: what it makes, its task on the Hub, and what its English and Spanish cards must say.
KINDS = {
    "causal-model": ("model", "text-generation", "| One by one |", "bits por byte"),
    "character-model": ("model", "text-generation", "next character", "| 1,5 |"),
    "character-gru": ("model", None, "no pipeline", "red recurrente"),
    "bert-wordpiece": ("model", "fill-mask", "wordpiece", "es bert"),
    "long-modernbert": ("model", "fill-mask", "is modernbert", "es modernbert"),
    "long-reformer": ("model", "fill-mask", "a hash groups", "un hash agrupa"),
    "distilled-student": ("model", "fill-mask", "teacher's licence is apache-2.0", "algunas de sus capas"),
    "trimmed-multilingual": ("trimmed", "fill-mask", "no further training", "Recorte del vocabulario"),
    "text-classifier": ("finetuned", "text-classification", "was fine-tuned from", "Consumió"),
    "translation-model": ("finetuned", "translation", "| greedy |", "| copiar la entrada |"),
    "title-writer": ("finetuned", "summarization", "ROUGE-L", "búsqueda en haz"),
}

SHAPE = {"layers": 2, "width": 64, "length": 64}
BUDGET = {"steps": 40, "batch_size": 16, "precision": "fp32"}
THINGS = {"house": "casa", "river": "ribera", "table": "mesa", "street": "calle", "moon": "luna", "door": "puerta"}
QUALITIES = {"old": "vieja", "new": "nueva", "white": "blanca", "cold": "fría", "high": "alta", "wide": "ancha"}
PAIRS = [
    (f"the {thing} is {quality} {number}", f"la {THINGS[thing]} está muy {QUALITIES[quality]}")
    for number in range(6)
    for thing in THINGS
    for quality in QUALITIES
]


def publish_as(hub, repo_id, folder):
    hub.add_repo(
        repo_id, files={name: (folder / name).read_bytes() for name in Artifact.open(folder).published_files()}
    )


def write_sources(home, sample_texts):
    (home / "textos").mkdir(parents=True)
    shutil.copy(sample_texts, home / "textos")
    topics = [
        (f"{target} {text[-1]}", "casa" if "casa" in target or "mesa" in target else "otro") for text, target in PAIRS
    ]
    tables = {"pares": ("target", PAIRS), "titulos": ("target", PAIRS), "temas": ("label", topics)}
    for name, (column, rows) in tables.items():
        with (home / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", column), *rows])


def toy_recipe(name, home, org="my-org"):
    """The shipped recipe with a licence, a toy shape and a budget in steps. The rest is as it ships."""
    text = (shipped("recipes") / f"{name}.yaml").read_text(encoding="utf-8")
    recipe = YAML(typ="safe").load(text.replace("license: null", "license: cc-by-4.0").replace("my-org/", f"{org}/"))
    if model := recipe.get("model"):
        del model["time"]
        model |= BUDGET | ({} if "teacher" in model else SHAPE)
        model |= {} if model.keys() & {"teacher", "kind"} else {"vocab_size": 330 if "finetune" in recipe else 500}
    if tuned := recipe.get("finetune"):
        for setting in ("time", "epochs", "length"):
            tuned.pop(setting, None)
        tuned |= BUDGET | {"steps": 60, "seeds": 1, "test_rows": 12, "learning_rate": 0.003}
    if "model" in recipe or "trim" in recipe:
        recipe["evaluation"] = {"words": 30}
    recipe["push"]["dataset"] = f"{org}/{name}-data"
    (home / f"{name}.yaml").write_text(json.dumps(recipe), encoding="utf-8")
    return home / f"{name}.yaml"
