"""`community.yaml`, and the settings of `hubkit init` and `hubkit plan`."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from hubkit.core.messages import msg
from hubkit.core.settings import Bytes, Seconds, Settings
from hubkit.corpus.names import standard_tag

JOBS = "hf-jobs"
MARGIN_SECONDS = 55 * 60  # beyond a slice, for installing, evaluating and uploading
_HOSTED_HOURS, _TOKEN_HOURS = 6, 24  # how long GitHub lets a hosted job, and any job's token, live
_PINNED = re.compile(
    r"git\+https://[\w./-]+@[0-9a-f]{40}|https://[\w./+%-]+\.(whl|tar\.gz)#sha256=[0-9a-f]{64}|(\w[\w-]*/)*\w[\w.+-]*\.whl",
    re.ASCII,
)


def pinned_source(text: str) -> str:
    if not _PINNED.fullmatch(text):
        raise ValueError("give git+https://HOST/PATH@FULL_COMMIT, a URL that ends in #sha256=HASH, or vendor/NAME.whl")
    return text


Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]+([._-][A-Za-z0-9]+)*$", max_length=80)]


class _Identity(Settings):
    language: Annotated[str, AfterValidator(standard_tag)] = Field(description="The community's language, such as es.")
    org: Name = Field(description="The community's organisation on the Hub. Nothing is pushed elsewhere.")


class InitSettings(_Identity):
    source: Annotated[str, AfterValidator(pinned_source)] | None = Field(
        None, description="Where workflows install hubkit from: git+https://HOST/PATH@COMMIT, or vendor/NAME.whl."
    )


class Training(Settings):
    runner: Literal["hf-jobs"] | Annotated[list[Name], Field(min_length=1)] = ["self-hosted", "gpu"]
    slice: Seconds = 5 * 3600
    save_every: Seconds = 3600
    revisions: bool = False
    flavor: Name = "a10g-small"
    image: str = "python:3.12"
    price: float | None = Field(None, ge=0)

    @model_validator(mode="after")
    def _slice_fits_the_job(self) -> Self:
        hours = _TOKEN_HOURS if "self-hosted" in self.runner else _HOSTED_HOURS
        if self.slice + MARGIN_SECONDS > hours * 3600:
            raise ValueError(
                msg("GitHub gives this runner's job {hours} hours, so a slice is at most {value}h", hours, hours - 1)
            )
        return self


class CommunitySettings(_Identity):
    public: bool = False
    catalog: Name | None = None
    keyless: bool = False
    sample: Bytes = 20_000_000
    training: Training = Training()


class PlanSettings(Settings):
    trial: Seconds = Field(60, description="How long the measured trial trains.")
    sample: Bytes = Field(20_000_000, description="The most text that the trial builds its corpus from.")
    price: float | None = Field(None, ge=0, description="What an hour of this machine costs.")
    slice: Seconds = Field(5 * 3600, description="How long each scheduled slice trains.")
