"""The settings of a dataset build, and what can be said of each source."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from hubkit.core.messages import msg
from hubkit.core.settings import Settings, path_as_text
from hubkit.core.task_schemas import TaskName
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.licenses import dataset_license, source_license
from hubkit.corpus.names import standard_tag
from hubkit.languages import base_language


def _listed(value: Any) -> Any:
    return list(map(path_as_text, value)) if isinstance(value, list | tuple) else [path_as_text(value)]


Tag = Annotated[str, AfterValidator(standard_tag)]
Reference = Annotated[str, BeforeValidator(path_as_text)]
Names = Annotated[list[str], BeforeValidator(_listed)]

NO_COLUMN = "none"


class Source(Settings):
    """Where texts are, and what is known of them. What is left out is taken from the dataset's settings."""

    path: Reference = Field(description="A file, folder, glob, archive, URL or Hub id.")
    name: str | None = Field(None, description="What the card calls it; the file's or folder's name if not given.")
    variety: Tag | None = Field(None, description="The variety of these texts, such as es-MX.")
    domain: str | None = Field(None, description="The kind of text, such as news or law.")
    license: Annotated[str, AfterValidator(source_license)] | None = Field(
        None, description="The licence that these texts came under: a Hub id, or public-domain."
    )
    credit: str | None = Field(None, description="Who wrote or collected these texts.")
    text_column: str | None = Field(None, description="The column that holds the text in this source.")
    encoding: str | None = Field(None, description="The encoding of this source's text files.")
    speakers: Literal["auto", "pseudonyms", "keep"] | None = Field(
        None, description="Whether its speakers get pseudonyms."
    )
    keep_column: Names = Field([], description="Columns of this source to publish, beside those kept for all.")
    consent_column: str | None = Field(None, description="The column in which this source's writers gave consent.")
    license_column: str | None = Field(None, description="The column that gives each row's licence in this source.")


class SourceList(Settings):
    """The file that `--sources` names."""

    sources: list[Source]


class DatasetSettings(LabelledSettings):
    language: Tag = Field(description="The language of the texts, such as es or es-MX.")
    license: Annotated[str, AfterValidator(dataset_license)] = Field(
        description="The dataset's licence, as a Hub id such as cc-by-4.0."
    )
    task: TaskName | None = Field(None, description="The kind of labelled data; a plain corpus if not given.")
    variety: Tag | None = Field(None, description="The variety of the texts, such as es-MX or es-419.")
    variety_column: str | None = Field(None, description="The column that gives each row's variety.")
    domain: str | None = Field(None, description="The kind of text, such as news or law.")
    credit: str | None = Field(None, description="Who wrote or collected the texts.")
    clean: Literal["default", "web", "none"] = Field(
        "default", description="The cleaning rules: careful ones, stricter ones for crawled pages, or none."
    )
    skip_rule: Names = Field([], description="A cleaning rule to leave out.")
    max_drop: float = Field(0.5, gt=0, le=1, description="Stop when cleaning drops more than this share of the text.")
    other_languages: Literal["report", "drop"] = Field(
        "report", description="What to do with rows that are clearly in another language."
    )
    duplicates: Literal["near", "exact", "keep"] = Field(
        "near", description="Which repeated rows of a corpus go: exact and near copies, exact ones, or none."
    )
    similarity: float = Field(0.8, ge=0.7, le=1, description="The share of five-word runs that near copies share.")
    exclude: Names = Field([], description="A test set: rows that overlap it are dropped.")
    redact: bool = Field(True, description="Replace e-mail addresses, phones and other personal data.")
    keep_column: Names = Field(
        [], description="A column of the sources to publish beside the text; repeatable, and * stands for anything."
    )
    drop_column: Names = Field(
        [], description="A column to leave out although it is kept, or is in the extended dataset; repeatable."
    )
    keep_folders: bool = Field(False, description="Publish each file's folders with its name, in the column source.")
    consent_column: str | None = Field(
        None, description="The column in which writers gave consent, or none; found by its heading if not given."
    )
    consent_answer: Names = Field([], description="An answer that gives consent, beside a plain yes; repeatable.")
    license_column: str | None = Field(
        None, description="The column that gives each row's licence, or none; found by its heading if not given."
    )
    validation: float | None = Field(
        None, ge=0, le=0.4, description="The share for validation: 0.05 of a corpus, 0.1 of labelled data."
    )
    test: float | None = Field(
        None, ge=0, le=0.4, description="The share for testing: 0.05 of a corpus, 0.1 of labelled data."
    )
    extends: Reference | None = Field(
        None, description="An earlier version (a folder or Hub id) to add the sources to; its rows keep their splits."
    )
    workers: int | None = Field(
        None, ge=1, le=256, description="How many processes work at once; up to four for a large corpus if not given."
    )
    cluster: str | None = Field(None, description="The address of a Dask scheduler whose workers share this disk.")

    @model_validator(mode="after")
    def _options_fit_the_kind(self) -> Self:
        corpus_only = ["clean", "skip_rule", "other_languages", "duplicates", "similarity", "extends"]
        labelled_only = ["label_column", "pair_column", "labels", "splits_from_names"]
        for name in corpus_only if self.task else labelled_only:
            if getattr(self, name) != type(self).model_fields[name].get_default(call_default_factory=True):
                kind = (
                    msg("a corpus, not to labelled data") if self.task else msg("labelled data, so give the task too")
                )
                raise ValueError(msg("The setting {name} applies to {kind}", name, kind))
        return self

    @property
    def language_code(self) -> str:
        return base_language(self.language)

    def published(self) -> dict[str, Any]:
        """The settings that shape the result. Paths stay out: what they name is among the manifest's inputs."""
        return self.model_dump(mode="json", exclude={"workers", "cluster", "extends", "exclude"})
