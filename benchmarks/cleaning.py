"""What cleaning keeps of clean corpora, and how much planted junk and how many planted copies it catches.

    HUBKIT_TEST_DATA=... python benchmarks/cleaning.py

The junk is generated below from a fixed seed, by model-written templates and from real paragraphs.
"""

import base64
import gzip
import json
import os
import random
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import polars as pl

from hubkit import build_dataset

DATA = Path(os.environ["HUBKIT_TEST_DATA"], "corpus")
EACH = 200
NOTICES = [
    "Utilizamos cookies propias y de terceros para mejorar nuestros servicios.",
    "Este sitio web utiliza cookies para que usted tenga la mejor experiencia de usuario.",
    "Si continúa navegando, consideramos que acepta el uso de cookies.",
    "© 2021 Ediciones del Sur. Todos los derechos reservados.",
    "Suscríbete a nuestro boletín y recibe las novedades",
    "Compartir en Facebook",
    "Error 404: página no encontrada",
    "Necesitas activar JavaScript para ver este contenido.",
    "Guarda mi nombre y correo en este navegador para la próxima vez que comente.",
    "Contenido exclusivo para suscriptores. Inicia sesión para seguir leyendo.",
]
MENU = [
    "Inicio",
    "Noticias",
    "Deportes",
    "Cultura",
    "Quiénes somos",
    "Contacto",
    "Tienda",
    "Mi cuenta",
    "Ayuda",
    "Blog",
]
LOREM = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore."


def paragraphs(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


def junk_makers(prose: list[str], rng: random.Random) -> dict[str, Callable[[], str]]:
    def words(count: int) -> list[str]:
        return rng.choice(prose).split()[:count]

    def several(make: Callable[[], str], joiner: str = " ") -> str:
        return joiner.join(make() for _ in range(rng.randint(5, 30)))

    def slug() -> str:
        return "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(4, 10)))

    return {
        "site notices": lambda: "\n".join(rng.sample(NOTICES, rng.randint(1, 2))),
        "menus": lambda: rng.choice([" | ", "\n", " > "]).join(rng.sample(MENU, rng.randint(5, 10))),
        "a line repeated": lambda: "\n".join([" ".join(words(rng.randint(5, 20)))] * rng.randint(5, 30)),
        "a word repeated": lambda: f"{rng.choice(words(20))} " * rng.randint(15, 200),
        "a key held down": lambda: rng.choice(["a", "ja", "asdf", "xd"]) * rng.randint(30, 200),
        "symbols": lambda: several(lambda: "".join(rng.choices("#*=-_|~^%$@!", k=rng.randint(1, 9)))),
        "numbers": lambda: several(lambda: f"{rng.uniform(0, 999):.2f}", rng.choice([" ", "\t", "\n"])),
        "HTML": lambda: several(lambda: f'<li class="{slug()}"><a href="/{slug()}">{" ".join(words(2))}</a></li>'),
        "CSS": lambda: several(lambda: f".{slug()}{{margin:{rng.randint(0, 40)}px;color:#fff}}"),
        "JavaScript": lambda: several(lambda: f"function {slug()}(e){{var t=e.{slug()};return t.{slug()}();}}"),
        "links": lambda: several(lambda: f"https://{slug()}.example/{slug()}", "\n"),
        "base64": lambda: rng.choice([base64.b64encode, base64.encodebytes])(rng.randbytes(300)).decode(),
        "binary read as text": lambda: rng.randbytes(300).decode(errors="replace"),
        "lorem ipsum": lambda: " ".join([LOREM, *rng.choices(LOREM.split()[5:], k=rng.randint(0, 100))]),
        "random letters": lambda: several(slug),
    }


def kept_kinds(rows: list[dict[str, str]], folder: Path, **options: object) -> pl.DataFrame:
    pl.DataFrame(rows).write_parquet(folder / "rows.parquet")
    built = build_dataset(folder / "rows.parquet", out=folder / "out", language="es", license="other", **options)
    return pl.read_parquet(built.path / "data")


def planted(folder: Path) -> None:
    rng = random.Random(0)
    prose = [text for text in paragraphs(DATA / "es" / "wikipedia_mlqa.jsonl.gz") if len(text.split()) >= 100]
    clean = [{"text": text, "kind": "clean"} for text in prose]
    makers = junk_makers(prose, rng)
    junk = [{"text": make(), "kind": kind} for kind, make in makers.items() for _ in range(EACH)]
    left = {
        preset: Counter(kept_kinds(clean + junk, folder, clean=preset, max_drop=1, duplicates="keep")["kind"])
        for preset in ("default", "web")
    }
    print("\n| Planted | default | web |\n|---|---|---|")
    for kind in makers:
        print(f"| {kind} | " + " | ".join(f"{1 - counts[kind] / EACH:.0%}" for counts in left.values()) + " |")

    broken = [{"text": text.encode().decode(rng.choice(["latin-1", "cp1252"]), "replace")} for text in prose[:EACH]]
    restored = set(kept_kinds(broken, folder)["text"]) & set(kept_kinds(clean[:EACH], folder)["text"])
    print(f"\nMojibake restored exactly: {len(restored)} of {EACH}")

    for language in ("ca", "eu", "yo"):
        lines = [line for text in paragraphs(DATA / language / "ntrex_news.jsonl.gz") for line in text.split("\n")]
        foreign = [{"text": line} for line in dict.fromkeys(lines) if len(line) >= 100][:EACH]
        left_in = kept_kinds([clean[0], *foreign], folder, other_languages="drop").height - 1
        print(f"Sentences in {language} of 100 characters or more: {1 - left_in / len(foreign):.0%} dropped on request")

    copies = []
    shares = [0.01, 0.02, 0.05, 0.1]
    for number, share in enumerate(shares):
        for text in prose[number * EACH : (number + 1) * EACH]:
            tokens = text.split()
            for place in rng.sample(range(len(tokens)), round(share * len(tokens))):
                tokens[place] = "cambio"
            copies.append({"text": " ".join(tokens), "kind": str(share)})
    counts = Counter(kept_kinds(clean + copies, folder)["kind"])
    for share in shares:
        print(f"Copies with {share:.0%} of the words changed: {1 - counts[str(share)] / EACH:.0%} dropped")


def retention(folder: Path) -> None:
    print("| Corpus | Rows | default | web | default, other languages dropped |\n|---|---|---|---|---|")
    for path in sorted(DATA.glob("*/*")):
        cells = []
        for options in ({}, {"clean": "web"}, {"other_languages": "drop"}):
            settings = {"language": path.parent.name, "license": "other", "duplicates": "keep", "max_drop": 1}
            measures = build_dataset(path, out=folder / "kept", **settings, **options).manifest.measured.dataset
            cells.append(f"{1 - sum(measures.dropped.values()) / measures.rows_read:.2%}")
        print(f"| {path.parent.name}/{path.name.partition('.')[0]} | {measures.rows_read:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        retention(Path(name))
        planted(Path(name))
