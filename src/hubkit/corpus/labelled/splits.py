"""The splits that a labelled set comes with."""

import re

from hubkit.corpus.names import fold
from hubkit.corpus.read.files import SourceFile

SPLIT_OF_WORD = {
    **dict.fromkeys(["train", "training", "entrenamiento"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev", "devel", "development", "testa"], "validation"),
    **dict.fromkeys(["validacion", "desarrollo"], "validation"),
    **dict.fromkeys(["test", "testing", "testb", "prueba"], "test"),
}
_ALSO_TOPICS = {"desarrollo", "development", "entrenamiento", "prueba", "val"}


def splits_of_files(files: list[SourceFile], from_names: bool | None) -> list[str | None]:
    """`test.csv` is a split, and so is `es-test.csv` beside `es-train.csv`. `test_de_lectura.csv` is not."""
    named = [_named_split(file.name) for file in files]
    if from_names is None:
        contrast = len({split for split, _ in named if split}) > 1
        guessed = [split if certain or contrast else None for split, certain in named]
    else:
        guessed = [split if from_names else None for split, _ in named]
    return [
        SPLIT_OF_WORD.get(file.split, file.split) if file.split else split
        for file, split in zip(files, guessed, strict=True)
    ]


def _named_split(name: str) -> tuple[str | None, bool]:
    """The split in the last part of a path that names one, and whether that part says nothing else."""
    for part in reversed(fold(name).split("/")):
        words = re.findall(r"[^\W\d_]+(?:[ _-](?:de|del|of)(?=[ _-][^\W\d_]{3}))?", part)
        splits = {SPLIT_OF_WORD[word] for word in words if word in SPLIT_OF_WORD}
        if len(splits) == 1:
            stem = re.sub(r"-\d{5}.*|\..*", "", part)
            return splits.pop(), stem in SPLIT_OF_WORD and stem not in _ALSO_TOPICS
    return None, False
