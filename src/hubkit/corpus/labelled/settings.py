"""The settings of a labelled dataset."""

from typing import Any

from pydantic import Field

from hubkit.core.task_schemas import TaskName
from hubkit.corpus.read.settings import ReadSettings


class LabelledSettings(ReadSettings):
    label_column: str | None = Field(
        None, description="The column of labels or tags. In CoNLL, its number from 1; in CoNLL-U, a name such as xpos."
    )
    pair_column: str | None = Field(None, description="The column of the second text, for pairs and parallel text.")
    split_column: str | None = Field(None, description="The column that says train, validation or test.")
    group_column: str | None = Field(None, description="Rows that share this column's value stay in one split.")
    header: bool | None = Field(
        None, description="Whether a table's first row names its columns. Without one they are called 1, 2, 3."
    )
    labels: list[str] = Field(
        default_factory=list, description="A label; repeat it to fix the labels' order and refuse any other."
    )
    splits_from_names: bool | None = Field(
        None, description="Whether file names such as dev-es.tsv give splits. By default, where they clearly do."
    )


class ViewSettings(LabelledSettings):
    """How to read a dataset that hubkit did not build."""

    task: TaskName | None = Field(
        None, description="The kind of labelled data, where the columns' names do not show it."
    )
    language: str | None = Field(None, description="The dataset's language, where its card does not say it.")


class CheckSettings(ViewSettings):
    against: list[Any] = Field(default_factory=list, description="A test set to look for in the dataset; repeatable.")
