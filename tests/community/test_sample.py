import polars as pl
import pytest
from chat_files import android_text
from reading import saved, zipped

from hubkit.cards.review import review
from hubkit.community.check import build_sample
from hubkit.recipe import Recipe

SAID = [f"El día {number} fuimos a la feria y vendimos {number * 7} quesos de cabra." for number in range(300)]


def public_text(tmp_path, name, members):
    """All that the check of a pull request shows of a source that is past the sample's size."""
    saved(tmp_path, name, zipped(members))
    recipe = Recipe.parse({"dataset": {"sources": [name], "language": "es", "license": "cc0-1.0"}})
    sample = build_sample(recipe, tmp_path, tmp_path / "out", 5_000)
    assert not sample.whole
    review(sample.dataset, out=tmp_path / "reviews")
    pages = [*(tmp_path / "reviews").glob("review.*"), tmp_path / "out/README.md", tmp_path / "out/hubkit.json"]
    rows = pl.read_parquet(tmp_path / "out/data/*.parquet")
    return "".join(page.read_text(encoding="utf-8") for page in pages) + rows.write_csv()


@pytest.mark.parametrize("member", ["Chat de WhatsApp con Zorvela.txt", "_chat.txt"])
def test_a_sample_names_no_speaker(tmp_path, member):
    text = public_text(tmp_path, "Zorvela.zip", {member: android_text(["Zorvela", "Kutipo"], SAID)})
    assert "quesos" in text and "Zorvela" not in text and "Kutipo" not in text


def test_a_sample_names_no_unused_file_or_folder_of_an_archive(tmp_path):
    text = public_text(tmp_path, "a.zip", {"Kutipo/Zorvela.jpg": b"\xff\xd8\0", "Kutipo/feria.txt": "\n".join(SAID)})
    assert "feria.txt" in text and "Zorvela" not in text and "Kutipo" not in text


def test_a_sample_shows_no_side_column_or_row_without_consent(tmp_path):
    rows = [f"{said},Kutipo,Sí" if n % 2 else f"Zorvela: {said},Kutipo,No" for n, said in enumerate(SAID)]
    form = "\n".join(["texto,apodo,¿Autorizas publicar este texto?", *rows])
    text = public_text(tmp_path, "a.zip", {"a.txt": "Un cuento de la sierra.", "b.csv": form})
    assert "quesos" in text and "sierra" in text and "Zorvela" not in text and "Kutipo" not in text
