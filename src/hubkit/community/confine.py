"""What a contributed recipe may not do. Each refusal is a ValueError with the cause and the cure."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from hubkit.core.messages import msg
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.hub.fetch import HUB_ID
from hubkit.recipe import SECTION_OF, DatasetStage, Recipe

DATA_INPUTS = ("data", "corpus")
MODEL_INPUTS = ("from_model", "tokenizer", "teacher")
WEB = re.compile(r"https?://", re.IGNORECASE)
_NAME = re.compile(r"[\w-]+(:[\w-]+)?")  # of a probe or a suite
_ABSOLUTE = re.compile(r"^[/~]|^[A-Za-z]:|\\|://|[\x00-\x1f]")


def refuse_unsafe(recipe: Recipe, org: str) -> None:
    push, needed = recipe.push, [*["dataset"] * bool(recipe.dataset), *list(recipe.models)[-1:]]
    if push is None or not push.targets().keys() >= set(needed):
        raise ValueError(
            msg("its push section must name a repo of {org} for each of these: {needed}", org, ", ".join(needed))
        )
    for target in push.targets().values():
        if target.partition("/")[0].lower() != org.lower():
            raise ValueError(
                msg(
                    "{target} is outside the organisation, so write {org}/{name}", target, org, target.partition("/")[2]
                )
            )
    for setting in ("overwrite", "dry_run", "pr"):
        if getattr(push, setting):
            raise ValueError(msg("push.{setting} is for a push by hand, so leave it out", setting))
    stages = [stage for _, stage in _stages(recipe)]
    if any(stage.cluster for stage in stages):
        raise ValueError(msg("a shared recipe cannot name a cluster, so leave that out"))
    if recipe.model and recipe.model.log_to:
        raise ValueError(msg("model.log_to is for training by hand, so leave it out"))
    if recipe.finetune and recipe.finetune.suite_folder:
        raise ValueError(msg("a shared recipe fine-tunes on a published dataset, so leave out finetune.suite_folder"))
    for reference in filter(None, [*published_inputs(recipe).values(), *(stage.extends for stage in stages)]):
        if not HUB_ID.fullmatch(reference) or ".." in reference:
            raise ValueError(msg("{reference} must be published first, and named by its Hub id", repr(reference)))


def published_inputs(recipe: Recipe) -> dict[tuple[str, str], str]:
    """What the models are made from, by section and setting. A run pins each to a commit of the Hub."""
    found = {
        (SECTION_OF[name], setting): getattr(stage, setting, None)
        for name, stage in recipe.models.items()
        for setting in (*DATA_INPUTS, *MODEL_INPUTS)
    }
    return {place: str(reference) for place, reference in found.items() if reference is not None}


def ready_datasets(recipe: Recipe) -> list[str]:
    """References that are opened as datasets, whose cards say where their files are."""
    named: list[object] = [found for (_, setting), found in published_inputs(recipe).items() if setting in DATA_INPUTS]
    named += [reference for _, wanted in _evaluations(recipe) for reference in (wanted.data, *wanted.task)]
    named += [reference for _, stage in _stages(recipe) for reference in (stage.extends, *stage.exclude)]
    return [str(reference) for reference in named if reference]


def local_files(recipe: Recipe, home: Path, root: Path) -> dict[str, list[Path]]:
    """The files that each section reads. All are inside `root`, and none is hidden or a link."""
    found: dict[str, list[Path]] = {}
    ready = ready_datasets(recipe)
    for section, reference in _references(recipe):
        if not isinstance(reference, str | Path):
            raise ValueError(msg("{reference} must be a path or a Hub id", repr(reference)))
        text = os.fspath(reference)
        if WEB.match(text) and text not in ready:
            continue
        paths = _matches(text, home, root.resolve())
        if text in ready and any(path.is_dir() for path in paths):
            raise ValueError(
                msg("{text} must be one file or a Hub id, since a folder's card can name any file", repr(text))
            )
        found.setdefault(section, []).extend(file for path in paths for file in _files(path))
    if any(wanted.suite_folder and not (home / wanted.suite_folder).is_dir() for _, wanted in _evaluations(recipe)):
        raise ValueError(msg("evaluation.suite_folder must be a folder of the repository"))
    return found


def _stages(recipe: Recipe) -> list[tuple[str, DatasetStage]]:
    stages = [("dataset", recipe.dataset), ("finetune", recipe.finetune.dataset if recipe.finetune else None)]
    stages += [("tasks", stage) for stage in recipe.tasks.values()]
    return [(section, stage) for section, stage in stages if stage]


def _evaluations(recipe: Recipe) -> list[tuple[str, EvaluationSettings]]:
    tuned = [("finetune.evaluation", recipe.finetune.evaluation)] if recipe.finetune else []
    return [("evaluation", recipe.evaluation), *tuned]


def _references(recipe: Recipe) -> Iterator[tuple[str, object]]:
    named: list[tuple[str, list[object]]] = [
        (section, [*(source.path for source in stage.sources), *stage.exclude, stage.extends])
        for section, stage in _stages(recipe)
    ]
    named += [(section, [reference]) for (section, _), reference in published_inputs(recipe).items()]
    named += [
        (section, [wanted.data, *wanted.probe, *wanted.task, wanted.suite_folder, wanted.lexicon])
        for section, wanted in _evaluations(recipe)
    ]
    return ((section, reference) for section, references in named for reference in references if reference is not None)


def _matches(text: str, home: Path, root: Path) -> list[Path]:
    outside = ValueError(
        msg("{text} is not among the repository's own files, so give a path inside it, or a link", repr(text))
    )
    if not text or _ABSOLUTE.search(text):
        raise outside
    # Before anything is listed, and with no way up after a first step down, which a link or a ** could bend.
    place = Path(os.path.normpath(home.resolve() / text))
    if not place.is_relative_to(root) or re.search(r"(^|/)\.\.(/|$)", re.sub(r"^(\.\.(/|$))+", "", text)):
        raise outside
    patterned = glob.has_magic(text) and not place.exists()
    pattern = str(place.relative_to(root))
    paths = [root / name for name in glob.glob(pattern, root_dir=root, recursive=True)] if patterned else [place]  # noqa: PTH207
    for path in paths:
        if path.resolve() != path or any(part.startswith(".") for part in path.relative_to(root).parts):
            raise outside
    if paths := sorted(path for path in paths if path.exists()):
        return paths
    # What is not beside the recipe is next looked for in the working folder, so it must be absent there too.
    if (HUB_ID.fullmatch(text) or _NAME.fullmatch(text)) and not patterned and not os.path.lexists(text):
        return []
    raise ValueError(msg("there is no {text} beside it, so correct that path", repr(text)))


def _files(path: Path) -> Iterator[Path]:
    if path.is_symlink():
        raise ValueError(msg("{name} is a link, so put the file itself there", path.name))
    if path.is_dir():
        for inner in sorted(path.iterdir()):
            if not inner.name.startswith("."):
                yield from _files(inner)
    else:
        yield path
