"""Precision and recall of redaction on MEDDOCAN; its false matches, and its speed beside datatrove's, on each corpus.

HUBKIT_TEST_DATA=... python benchmarks/personal_data.py [--split test] [--show]

personal_data_labels.json says which matches are false, by a hash of the corpus's name and the match. A match that
it lacks is printed with its hash, to be read and added. With an older release on PYTHONPATH, this measures that one.
"""

import argparse
import bz2
import gzip
import hashlib
import inspect
import json
import os
import tarfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import polars as pl

from hubkit.corpus.personal import find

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
LABELS = Path(__file__).with_name("personal_data_labels.json")


def find_spans(texts, language):
    takes_language = "language" in inspect.signature(find.find_spans).parameters  # as the first release did
    return list(find.find_spans(pl.Series(texts), *[language] * takes_language))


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
    found = {row: spans for row, _, spans in find_spans([text for text, _ in cases], "es")}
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


def megabytes(texts):
    return sum(len(text.encode()) for text in texts) / 1e6


def megabytes_per_cpu_second(work, texts):
    seconds = []
    for _ in range(3):
        began = time.process_time()
        work(texts)
        seconds.append(time.process_time() - began)
    return megabytes(texts) / min(seconds)


def peer():
    try:
        from datatrove.pipeline.formatters import PIIFormatter
    except ImportError:
        print("datatrove is not installed, so its column is empty.")
        return None
    formatter = PIIFormatter()
    return lambda texts: [formatter.format(text) for text in texts]


def verdicts(name, found, show):
    verdict_of = {key: verdict for verdict, keys in json.loads(LABELS.read_bytes()).items() for key in keys.split()}
    counts = Counter()
    for _, text, spans in found:
        for start, end, kind in spans:
            key = hashlib.sha256(f"{name} {text[start:end]}".encode()).hexdigest()[:6]
            verdict = verdict_of.get(key, "unread")
            counts[verdict] += 1
            if show or verdict == "unread":
                marked = f"{text[max(0, start - 30) : start]}«{text[start:end]}»{text[end : end + 20]}"
                print(verdict, key, kind, repr(marked))
    return counts


def corpora(data, show):
    datatrove = peer()
    print("corpus, MB, matches, a MB, false, a MB, unread, MB a CPU-second, datatrove's (e-mail and IPv4 only)")
    for path in sorted(data.glob("corpus/*/*.jsonl*")):
        language = path.parent.name
        name = f"{language}/{path.name.partition('.')[0]}"
        with {".bz2": bz2.open, ".gz": gzip.open}.get(path.suffix, open)(path, "rt", encoding="utf-8") as file:
            sample = [json.loads(line)["text"] for line in file.readlines(SAMPLE_BYTES)]
            texts = sample + [json.loads(line)["text"] for line in file]
        size, counts = megabytes(texts), verdicts(name, find_spans(texts, language), show)
        ours = megabytes_per_cpu_second(partial(find_spans, language=language), texts)
        theirs = f"{megabytes_per_cpu_second(datatrove, sample):6.1f}" if datatrove else "     -"
        rates = " ".join(f"{count:4} {count / size:6.2f}" for count in (counts.total(), counts["false"]))
        print(f"{name:20} {size:5.1f} {rates} {counts['unread']:3} {ours:6.0f} {theirs}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", choices=["train", "dev", "test"])
    parser.add_argument("--show", action="store_true", help="print each miss, and each match with its verdict")
    arguments = parser.parse_args()
    folder = Path(os.environ["HUBKIT_TEST_DATA"])
    quality(folder, arguments.split, arguments.show)
    corpora(folder, arguments.show)
