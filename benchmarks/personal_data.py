"""Precision and recall of redaction on MEDDOCAN, and its speed beside datatrove's.

HUBKIT_TEST_DATA=... python benchmarks/personal_data.py [--split test] [--show]
"""

import argparse
import bz2
import gzip
import json
import os
import tarfile
import time
from collections import Counter
from pathlib import Path

import polars as pl

from hubkit.corpus.personal.find import find_spans
from hubkit.corpus.personal.redact import redact_frame

KIND_OF = {
    "CORREO_ELECTRONICO": "email",
    "NUMERO_TELEFONO": "phone",
    "NUMERO_FAX": "phone",
    "ID_ASEGURAMIENTO": "social_security",
    "ID_SUJETO_ASISTENCIA": "health_record",
    "ID_CONTACTO_ASISTENCIAL": "health_record",
    "ID_TITULACION_PERSONAL_SANITARIO": "health_record",
}
SAMPLE_BYTES = 5_000_000


def meddocan(data, split):
    """Each case's text, and its marks as (start, end, type)."""
    with tarfile.open(data / "tasks" / "meddocan.tar.gz") as archive:
        members = (member for member in archive if member.isfile() and f"/{split}/" in member.name)
        files = {member.name: archive.extractfile(member).read().decode("utf-8") for member in members}
    for name in sorted(name for name in files if name.endswith(".txt")):
        marks = [line.split("\t")[1].split() for line in files[name[:-3] + "ann"].split("\n") if line.startswith("T")]
        yield files[name], [(int(mark[1]), int(mark[-1]), mark[0]) for mark in marks]


def quality(data, split, show):
    """A mark is recalled when no letter or digit of it is left. A match is right if it touches one of its kind."""
    cases = list(meddocan(data, split))
    found = {row: spans for row, _, spans in find_spans(pl.Series([text for text, _ in cases]))}
    marked, recalled, matched, right, personal = (Counter() for _ in range(5))
    for row, (text, marks) in enumerate(cases):
        spans = found.get(row, [])
        hidden = {place for start, end, _ in spans for place in range(start, end)}
        for start, end, kind in ((start, end, KIND_OF[name]) for start, end, name in marks if name in KIND_OF):
            whole = all(place in hidden or not text[place].isalnum() for place in range(start, end))
            marked[kind] += 1
            recalled[kind] += whole
            if show and not whole:
                print("missed", kind, repr(text[max(0, start - 25) : start]), repr(text[start:end]))
        for start, end, kind in spans:
            touched = [KIND_OF.get(name) for first, last, name in marks if first < end and start < last]
            matched[kind] += 1
            right[kind] += kind in touched
            personal[kind] += bool(touched)
            if show and kind not in touched:
                print("extra", kind, repr(text[max(0, start - 25) : start]), repr(text[start:end]))
    print(f"MEDDOCAN {split}: kind, marks, recall, matches, precision, precision against marks of any kind")
    for kind in sorted(marked | matched):
        shares = [f"{part[kind] / whole[kind]:.3f}" if whole[kind] else "-" for part, whole in
                  ((recalled, marked), (right, matched), (personal, matched))]  # fmt: skip
        print(f"{kind:16} {marked[kind]:5} {shares[0]} {matched[kind]:5} {shares[1]} {shares[2]}")


def megabytes_per_cpu_second(work, texts):
    work(texts[:10])
    began = time.process_time()
    result = work(texts)
    return sum(len(text.encode()) for text in texts) / 1e6 / (time.process_time() - began), result


def peer():
    try:
        from datatrove.pipeline.formatters import PIIFormatter
    except ImportError:
        print("datatrove is not installed, so its column is empty.")
        return None
    formatter = PIIFormatter()
    return lambda texts: [formatter.format(text) for text in texts]


def speed(data):
    datatrove = peer()
    print("MB per CPU-second: corpus, hubkit, datatrove (e-mail and IPv4 only), hubkit's matches")
    for path in sorted((data / "corpus" / "es").glob("*.jsonl*")):
        with {".bz2": bz2.open, ".gz": gzip.open}.get(path.suffix, open)(path, "rt", encoding="utf-8") as file:
            texts = [json.loads(line)["text"] for line in file.readlines(SAMPLE_BYTES)]
        ours, (_, counts) = megabytes_per_cpu_second(lambda rows: redact_frame(pl.DataFrame({"text": rows})), texts)
        theirs = f"{megabytes_per_cpu_second(datatrove, texts)[0]:6.1f}" if datatrove else "     -"
        print(f"{path.name.partition('.')[0]:18} {ours:6.1f} {theirs} {dict(counts)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", choices=["train", "dev", "test"])
    parser.add_argument("--show", action="store_true", help="print each miss and each extra match")
    arguments = parser.parse_args()
    folder = Path(os.environ["HUBKIT_TEST_DATA"])
    quality(folder, arguments.split, arguments.show)
    speed(folder)
