import io

import polars as pl
import pytest
from communities import ORG
from kinds import KINDS, publish_as

from hubkit.community.repository import Community
from hubkit.core.artifact import Artifact
from hubkit.core.resources import shipped

# The others read a folder of texts, and tests/test_kinds.py runs them to the end.
FROM_THE_HUB = [file for file in sorted(shipped("recipes").glob("*-*.yaml")) if file.stem not in KINDS]


@pytest.mark.parametrize("file", FROM_THE_HUB, ids=lambda file: file.stem)
def test_a_shipped_recipe_passes_the_check_on_a_stand_in(home, hub, cli, sample_texts, tiny_model, file):
    text = file.read_text(encoding="utf-8").replace("my-org/", f"{ORG}/").replace("license: null", "license: mit")
    (home / "recipes" / file.name).write_text(text, encoding="utf-8")
    recipe = Community.open().entry(file.stem).recipe
    rows = io.BytesIO()
    pl.read_ndjson(sample_texts).select("text").write_parquet(rows)
    card = f"---\nconfigs:\n- config_name: {recipe.dataset.subset or 'default'}\n  data_files: data/*\n---\n"
    hub.add_repo(recipe.dataset.sources[0].path, "dataset", {"README.md": card, "data/a.parquet": rows.getvalue()})
    if recipe.model.from_model:
        publish_as(hub, recipe.model.from_model, tiny_model)
    done = cli("community", "check")
    assert done.returncode == 0, done.stdout
    assert Artifact.open(home / "out/.check" / file.stem / "model").manifest.language == recipe.dataset.language


def test_the_corpus_recipe_is_published_from_a_folder_beside_it(home, hub, cli, sample_texts):
    text = (shipped("recipes") / "corpus.yaml").read_text(encoding="utf-8").replace("license: null", "license: mit")
    (home / "recipes/corpus.yaml").write_text(text.replace("my-org/", f"{ORG}/"), encoding="utf-8")
    (home / "recipes/textos").mkdir()
    (home / "recipes/textos/a.jsonl").write_bytes(sample_texts.read_bytes())
    assert cli("community", "publish").returncode == 0 and hub.repo(f"{ORG}/my-corpus", "dataset").private


def test_the_generated_examples_work_once_filled_in(home, hub, cli):
    for name in ("corpus.yaml", "model.yaml"):
        text = (home / "examples" / name).read_text(encoding="utf-8").replace("license: null", "license: mit")
        text = text.replace("https://example.org/texts.zip", "fuentes/textos")
        (home / "recipes" / name).write_text(text, encoding="utf-8")
    assert cli("community", "publish").returncode == 0
    done = cli("community", "check")
    assert done.returncode == 0 and "10 pasos" in done.stdout, done.stdout
