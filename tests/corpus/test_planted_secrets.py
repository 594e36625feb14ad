"""Invented secrets are planted wherever a volunteer would not think of them, and none may be published."""

import io
import itertools
import json
import random
import shutil
import string

import openpyxl
import polars as pl
import pytest
from chat_files import REFUSED, WRITERS
from corpora import build, measures, prose, table
from hidden_files import HIDDEN_FILES

from hubkit import check_dataset, push, review


def _workbook(frame, path):
    book = openpyxl.Workbook()
    for row in [frame.columns, *frame.rows()]:
        book.active.append(row)
    book.save(path)


TABLES = {
    "csv": lambda frame, path: frame.write_csv(path, separator=";"),
    "tsv": lambda frame, path: frame.write_csv(path, separator="\t"),
    "jsonl": pl.DataFrame.write_ndjson,
    "json": lambda frame, path: path.write_text(json.dumps({"filas": frame.to_dicts()}), encoding="utf-8"),
    "parquet": pl.DataFrame.write_parquet,
    "xlsx": _workbook,
}


class Planter:
    def __init__(self, seed):
        self.rng, self.secrets, self.visible = random.Random(seed), [], []
        self.seeds = itertools.count(seed * 100_000)

    def secret(self):
        self.secrets.append("Zq" + "".join(self.rng.choices(string.ascii_lowercase, k=8)))
        return self.secrets[-1]

    def texts(self, count):
        self.visible += [prose(next(self.seeds), 9) for _ in range(count)]
        return self.visible[-count:]

    def folder(self, root):
        """Under a random number of folders that are named after people."""
        folder = root.joinpath(*(self.secret() for _ in range(self.rng.randrange(3))))
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def tables(self, root):
        for suffix, write in TABLES.items():
            refused = [f"{prose(next(self.seeds), 9)} {self.secret()}" for _ in range(2)]
            columns = {"texto": [*self.texts(4), *refused], "etiqueta": [*"abab", self.secret(), "a"]}
            for heading in ("Nombre", "Observaciones", self.secret()):
                columns[heading] = [self.secret() for _ in range(6)]
            columns["¿Autorizas su publicación?"] = ["Sí"] * 4 + ["No", "Sí"]
            columns["Licencia"] = ["CC BY 4.0"] * 5 + ["CC BY-NC 4.0"]
            headings = self.rng.sample(list(columns), len(columns))
            write(pl.DataFrame(columns).select(headings), self.folder(root) / f"tabla.{suffix}")

    def unused_files(self, root):
        for suffix in ("jpg", "doc", "docx", "pdf", "vcf"):
            (self.folder(root) / f"{self.secret()}.{suffix}").write_bytes(b"\xff\xd8\xff\x00")

    def hidden_parts(self, root):
        for name, write in HIDDEN_FILES.items():
            write(self.folder(root) / name, self.texts(2), self.secret())

    def conversations(self, root):
        for name, write in {**WRITERS, **REFUSED}.items():
            speakers = [f"{self.secret()} {self.secret()}" for _ in range(2)]
            said = [prose(next(self.seeds), 9) for _ in range(8)] if name in REFUSED else self.texts(8)
            said = [f"{text} ¿Verdad, {self.rng.choice(speakers).split()[n % 2]}?" for n, text in enumerate(said)]
            # All that lies beside an iPhone's _chat.txt counts as attached to it, so it gets the app's own folder.
            folder = self.folder(root) / f"WhatsApp Chat - {speakers[0]}" if name == "_chat.txt" else self.folder(root)
            folder.mkdir(exist_ok=True)
            write(folder / name.format(name=speakers[0]), speakers, said)


def given_as(way, root):
    if way == "files":  # as a shell gives them
        return sorted(path for path in root.rglob("*") if path.is_file())
    return root if way == "folder" else shutil.make_archive(root, way, root.parent, root.name)


def published_text(built, hub, folder):
    push(built, "org/corpus")
    files = {**hub.repo("org/corpus", "dataset").files, "review.md": review(built, out=folder).summary.read_bytes()}
    assert {"hubkit.json", "README.md"} < files.keys()
    return {
        name: (name + (pl.read_parquet(io.BytesIO(data)).write_json() if name.endswith(".parquet") else data.decode()))
        for name, data in files.items()
    }


def assert_nothing_leaks(planter, built, hub, folder):
    for name, text in published_text(built, hub, folder).items():
        assert [secret for secret in planter.secrets if secret.lower() in text.lower()] == [], name
    kept = " ".join(" ".join(table(built)["text"]).split())
    assert [text for text in planter.visible if text not in kept] == []
    found = measures(built)
    assert found.rows_read == table(built).height + sum(found.dropped.values())
    assert (found.dropped["no_consent"], found.dropped["other_license"]) == (len(TABLES), len(TABLES))
    assert not check_dataset(built).personal_data


@pytest.mark.parametrize(("seed", "way"), list(enumerate(["folder", "zip", "gztar", "files"])))
def test_no_secret_leaves_a_corpus(tmp_path, hub, seed, way):
    planter, root = Planter(seed), tmp_path / "textos"
    for plant in (planter.tables, planter.unused_files, planter.hidden_parts, planter.conversations):
        plant(root)
    built = build(given_as(way, root), tmp_path / "out", language="gn")
    assert_nothing_leaks(planter, built, hub, tmp_path / "review")


@pytest.mark.parametrize(("seed", "way"), list(enumerate(["folder", "zip", "files"])))
def test_no_secret_leaves_labelled_data(tmp_path, hub, seed, way):
    planter, root = Planter(seed), tmp_path / "textos"
    planter.tables(root)
    planter.unused_files(root)
    built = build(given_as(way, root), tmp_path / "out", language="qu", task="classification")
    assert_nothing_leaks(planter, built, hub, tmp_path / "review")
