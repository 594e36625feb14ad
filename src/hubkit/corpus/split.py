"""Which split a row is in. A hash of its group decides, so neither order nor the other rows move it."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import SplitPlan
from hubkit.corpus.labelled.splits import SPLIT_OF_WORD
from hubkit.corpus.settings import DatasetSettings

SPLITS = ["train", "validation", "test"]

# Yields, shard by shard, `_key`, `_group`, `_split` and `_bytes` of the rows that are kept.
Index = Callable[[], Iterable[pl.DataFrame]]


def standard_split(names: pl.Expr) -> pl.Expr:
    """The split that a given name means, or null."""
    plain = names.str.strip_chars().str.to_lowercase().str.replace("ó", "o")
    return plain.replace_strict(SPLIT_OF_WORD, default=None, return_dtype=pl.String)


def starting_plan(settings: DatasetSettings, earlier: SplitPlan | None, binding: bool) -> SplitPlan:
    """The earlier version's plan where the settings ask for the same. A `binding` one fills in what they leave out."""
    usual = 0.1 if settings.task else 0.05
    defaults = earlier if earlier and binding else SplitPlan(validation=usual, test=usual)
    plan = SplitPlan(
        validation=defaults.validation if settings.validation is None else settings.validation,
        test=defaults.test if settings.test is None else settings.test,
        group_column=settings.group_column or defaults.group_column,
    )
    if earlier and earlier.model_copy(update={"divided": [], "placed": {}}) == plan:
        return earlier
    if earlier and binding:
        raise HubkitError("A new version keeps the earlier one's splits: leave out validation, test and group_column.")
    return plan


def largest_group(plan: SplitPlan, settings: DatasetSettings, inherited: bool) -> float:
    """The share of the text past which a group is divided among the splits."""
    if not (plan.group_column or settings.task):
        return 1 / 8  # so a corpus of a few books does not lose a whole one to validation
    # These groups were asked for. They also grow between versions, and dividing one then would move its old rows.
    return 0.95 if inherited else 1 / 2


def _unit(plan: SplitPlan) -> pl.Expr:
    """What stays together: the group, or the row alone where its group is too large."""
    divided = pl.Series([int(group, 16) for group in plan.divided], dtype=pl.UInt64)
    return pl.when(pl.col("_group").is_in(divided.implode())).then("_key").otherwise("_group")


def _position(unit: pl.Expr) -> pl.Expr:
    return (unit // 2**32).cast(pl.Float64) / 2**32


def split_of(plan: SplitPlan) -> pl.Expr:
    unit = _unit(plan)
    placed = [pl.when(unit == pl.lit(int(key, 16), pl.UInt64)).then(pl.lit(to)) for key, to in plan.placed.items()]
    # The two held-out splits begin at opposite ends, so changing one's share leaves the other as it was.
    test = pl.when(_position(unit) < plan.test).then(pl.lit("test"))
    validation = pl.when(_position(unit) >= 1 - plan.validation).then(pl.lit("validation"))
    return pl.coalesce("_split", *placed, test, validation, pl.lit("train")).alias("_split")


def complete_plan(plan: SplitPlan, index: Index, largest: float) -> SplitPlan:
    """Divide the groups that hold over the `largest` share of the text, then give each empty split a group."""
    large = _large_groups(index, largest)
    plan = plan.model_copy(update={"divided": sorted({*plan.divided, *(f"{group:016x}" for group in large)})})
    return _without_empty_splits(plan, index)


def _large_groups(index: Index, share: float) -> list[int]:
    # A group over that share of the whole is over it in some shard, so only those few need adding up.
    candidates: set[int] = set()
    total = 0
    for frame in index():
        sizes = frame.group_by("_group").agg(pl.col("_bytes").sum())
        candidates.update(sizes.filter(pl.col("_bytes") > share * pl.col("_bytes").sum())["_group"])
        total += int(sizes["_bytes"].sum())
    wanted = pl.col("_group").is_in(pl.Series(list(candidates), dtype=pl.UInt64).implode())
    rows = pl.concat(frame.filter(wanted, pl.col("_split").is_null()).select("_group", "_bytes") for frame in index())
    sizes = rows.group_by("_group").agg(pl.col("_bytes").sum(), pl.len())
    return sizes.filter(pl.col("_bytes") > share * total, pl.col("len") > 1)["_group"].to_list()


def _without_empty_splits(plan: SplitPlan, index: Index) -> SplitPlan:
    fixed: set[str] = set()
    extremes = []
    for frame in index():
        fixed.update(frame["_split"].drop_nulls().unique())
        free = frame.filter(pl.col("_split").is_null()).select(split_of(plan), unit=_unit(plan)).unique("unit")
        ends = pl.col("unit").bottom_k(3).append(pl.col("unit").top_k(3))
        extremes.append(free.group_by("_split").agg(ends).explode("unit", empty_as_null=False))
    units: dict[int, str] = dict(pl.concat(extremes).select("unit", "_split").iter_rows())
    placed = dict(plan.placed)
    for split in SPLITS:
        if split in fixed or split in units.values() or (split != "train" and not getattr(plan, split)):
            continue
        sides = list(units.values())
        outranked = SPLITS[SPLITS.index(split) + 1 :]
        spare = [unit for unit, side in units.items() if side in fixed or side in outranked or sides.count(side) > 1]
        # Taking from train comes first: a held-out row that moves to train spoils earlier scores.
        if spare := [unit for unit in spare if units[unit] == "train"] or spare:
            chosen = min(spare) if split == "test" else max(spare)
            units[chosen] = placed[f"{chosen:016x}"] = split
    return plan.model_copy(update={"placed": placed})


def count_leakage(plan: SplitPlan, index: Index) -> dict[str, int]:
    """The rows of each held-out split that are also in train."""
    in_train = pl.col("_split") == "train"
    held_out = pl.concat(frame.select("_key", split_of(plan)).filter(~in_train) for frame in index()).sort("_key")
    if held_out.is_empty():
        return {}
    keys, leaked = held_out["_key"].to_numpy(), np.zeros(held_out.height, np.bool_)
    for frame in index():
        train = np.sort(frame.select("_key", split_of(plan)).filter(in_train)["_key"].to_numpy())
        places = np.searchsorted(keys, train).clip(max=len(keys) - 1)
        leaked[places[keys[places] == train]] = True
    counts = held_out.group_by("_split").agg(pl.col("_key").is_in(pl.Series(keys[leaked]).implode()).sum())
    return dict(sorted(counts.iter_rows()))


def count_repeats(plan: SplitPlan, index: Index) -> dict[str, int]:
    """The rows of each split that repeat another of its rows."""
    rows = pl.concat(frame.select("_key", split_of(plan)) for frame in index())
    return dict(sorted(rows.group_by("_split").agg(pl.len() - pl.col("_key").n_unique()).iter_rows()))
