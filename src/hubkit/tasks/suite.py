"""A language's named tasks, from the Hub or from a folder of their makers' files."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.settings import Settings
from hubkit.core.task_schemas import TaskName
from hubkit.core.yaml_files import read_yaml
from hubkit.corpus.labelled.splits import SPLIT_OF_WORD
from hubkit.corpus.read.gather import gather
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.languages import pack_path

SUITE = "suite"


class Benchmark(Settings):
    name: str
    credit: str
    license: str
    hub: str | None = None
    subset: str | None = None
    files: dict[str, str] = {}  # by split, inside the suite's folder
    hub_options: dict[str, Any] = {}  # how to read the columns
    file_options: dict[str, Any] = {}


class SuiteTask(Settings):
    task: TaskName
    benchmarks: list[Benchmark]  # the first that the Hub, or the folder, has is used


class Suite(Settings):
    tasks: dict[str, SuiteTask]


def open_tasks(references: Sequence[Any], language: str | None, folder: StrPath | None = None) -> list[DatasetView]:
    """Open each DATASET. `suite` stands for all of the language's named tasks, and `suite:topic` for one."""
    views = []
    for reference in references:
        if isinstance(reference, str) and reference.partition(":")[0] == SUITE and not Path(reference).exists():
            views += _named(reference.partition(":")[2], language or "es", folder)
        else:
            views.append(open_dataset(reference))
    return views


def _named(name: str, language: str, folder: StrPath | None) -> list[DatasetView]:
    path = pack_path(language, "suite.yaml")
    if path is None:
        raise HubkitError("There is no suite of tasks for the language {language}: give a labelled dataset.", language)
    tasks = read_yaml(path, Suite).tasks
    if name and name not in tasks:
        raise HubkitError("The suite has no task {name}: choose from {tasks}.", name, ", ".join(tasks))
    return [_open(chosen, tasks[chosen], language, folder) for chosen in ([name] if name else tasks)]


def _open(key: str, task: SuiteTask, language: str, folder: StrPath | None) -> DatasetView:
    benchmark = next(one for one in task.benchmarks if (one.files if folder else one.hub))
    with TemporaryDirectory() as scratch:
        revision = None
        if folder:
            files = [(split, Path(folder) / name, name) for split, name in benchmark.files.items()]
        else:
            found = gather(benchmark.hub, Path(scratch) / "download", ReadSettings.parse({"subset": benchmark.subset}))
            files, revision = [(file.split or "train", file.path, file.name) for file in found.files], found.revision
        # Laid out by split, the files are read together and share one numbering of their labels.
        laid_out = Path(scratch) / benchmark.name
        for number, (split, path, name) in enumerate(files):
            if not path.is_file():
                raise HubkitError("There is no file {path}: put that file of {name} there.", path, benchmark.name)
            (laid_out / split).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, laid_out / split / f"{number}{_ending(name)}")
        options = benchmark.file_options if folder else benchmark.hub_options
        view = open_dataset(laid_out, task=task.task, language=language, splits_from_names=True, **options)
    about = {
        "license": benchmark.license,
        "credit": [benchmark.credit],
        "revision": revision,
        "argument": f"suite:{key}",
    }
    return replace(
        view, identity=view.identity.model_copy(update={**about, "hub_id": None if folder else benchmark.hub})
    )


def _ending(name: str) -> str:
    """The format's suffixes, without those that name a split, as in esp.train.gz."""
    return "".join(suffix for suffix in Path(name).suffixes[-2:] if suffix[1:] not in SPLIT_OF_WORD)
