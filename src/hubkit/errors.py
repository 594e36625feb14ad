"""The errors that users see."""

from collections.abc import Iterator
from contextlib import contextmanager

_EXTRA_OF = {
    **dict.fromkeys(["accelerate", "evaluate", "scipy", "sklearn", "tokenizers", "torch", "transformers"], "train"),
    **dict.fromkeys(["dask", "distributed"], "cluster"),
}


class HubkitError(Exception):
    """The input or the call is wrong. The message is one sentence: the cause, where, and what to do."""

    exit_code = 2


class CheckFailed(HubkitError):
    """The call was right, but a check or a gate did not pass."""

    exit_code = 1


@contextmanager
def extras_explained() -> Iterator[None]:
    """Turn a failed import of an optional package into the line that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        if package not in _EXTRA_OF:
            raise
        extra = _EXTRA_OF[package]
        raise HubkitError(
            f'This needs the {extra} extra ({package} is missing): in the hubkit clone, run pip install ".[{extra}]".'
        ) from error
