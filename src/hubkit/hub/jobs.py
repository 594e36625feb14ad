"""Running a command on Hugging Face Jobs."""

from collections.abc import Mapping
from dataclasses import dataclass

from huggingface_hub import HfApi, JobInfo, get_token

from hubkit.core.errors import CheckFailed
from hubkit.core.progress import say
from hubkit.hub.retries import with_retries

_LABEL = "hubkit"
_POLL_SECONDS = 30


@dataclass(frozen=True)
class JobSpec:
    org: str  # which pays
    label: str  # at most one job with it runs
    image: str
    flavor: str
    seconds: int
    command: list[str]
    env: Mapping[str, str]


def running_job(org: str, label: str) -> JobInfo | None:
    def find() -> JobInfo | None:
        jobs = HfApi().list_jobs(namespace=org, labels={_LABEL: label}, status=["SCHEDULING", "RUNNING"])
        return next(iter(jobs), None)

    return with_retries(find, org)


def run_job(job: JobSpec) -> str:
    """Start the job, wait for its end, and return its page."""

    def start() -> JobInfo:
        # A request whose answer was lost may have started it, and a second one would be paid for too.
        return running_job(job.org, job.label) or HfApi().run_job(
            namespace=job.org,
            labels={_LABEL: job.label},
            image=job.image,
            flavor=job.flavor,
            timeout=job.seconds,
            command=job.command,
            env=dict(job.env),
            secrets={"HF_TOKEN": get_token()},
        )

    started = with_retries(start, job.org)
    say("The job's log is at {url}", started.url)
    ended = with_retries(
        lambda: HfApi().wait_for_job(started.id, namespace=job.org, poll_interval=_POLL_SECONDS), job.org
    )
    if ended.status.stage != "COMPLETED":
        raise CheckFailed("The job ended as {stage}: read its log at {url}", ended.status.stage, started.url)
    return started.url


def hourly_price(flavor: str) -> float | None:
    """In US dollars, as the Hub lists it now."""
    hours = {"second": 3600, "minute": 60, "hour": 1}
    for offer in with_retries(lambda: HfApi().list_jobs_hardware(), flavor):
        if offer.name == flavor and offer.unit_label in hours:
            return round(offer.unit_cost_usd * hours[offer.unit_label], 2)
    return None
