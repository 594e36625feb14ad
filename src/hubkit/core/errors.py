"""The errors that users see."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hubkit.core.messages import msg, translate

_EXTRA_OF = {
    **dict.fromkeys(["accelerate", "evaluate", "scipy", "sklearn", "tokenizers", "torch", "transformers"], "train"),
    **dict.fromkeys(["dask", "distributed"], "cluster"),
}
# Libraries in C++ and Rust raise errors of their own, which quote the system's words: POSIX's, or Windows's numbers.
_FULL_DISK = re.compile(
    r"No space left on device|Dis[ck] quota exceeded|(?:os error|Windows error|WinError) 112\b"
    r"|^\d+ requested and \d+ written|^Not enough free space"  # NumPy's
)


class HubkitError(Exception):
    """The input or the call is wrong. The message is one sentence: the cause, where, and what to do."""

    exit_code = 2

    def __init__(self, template: object = "", /, *values: object) -> None:
        self.message = msg(template, *values)
        super().__init__(self.message)

    def __str__(self) -> str:
        return str(self.message)

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of a traceback."""
        return [translate(msg("Error: {error}", self))]


class CheckFailed(HubkitError):
    """The call was right, but a check or a gate did not pass."""

    exit_code = 1


def opening_of(error: Exception) -> str:
    """The first two lines of another library's error, to quote. What follows them is advice for programmers."""
    return " ".join(" ".join(str(error).splitlines()[:2]).split())[:300].rstrip(".")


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
            'This needs the {extra} extra ({package} is missing): in the hubkit clone, run pip install ".[{extra}]".',
            extra,
            package,
        ) from error


@contextmanager
def system_faults_explained() -> Iterator[None]:
    """Turn a full disk, or a path that the system refuses, into one sentence."""
    try:
        yield
    except Exception as error:
        if any(_FULL_DISK.search(str(link)) for link in _chain(error) if not isinstance(link, HubkitError)):
            raise HubkitError("The disk is full: free some space and run this again.") from error
        if not isinstance(error, OSError) or error.errno is None:
            raise
        if error.filename is None:
            raise HubkitError(
                "The system stopped this ({reason}): correct that and run it again.", msg(error.strerror)
            ) from error
        # Each system has its own way to report that a file stands where a folder is needed.
        if isinstance(error, NotADirectoryError | FileExistsError | FileNotFoundError):
            files = [path for path in (Path(error.filename), *Path(error.filename).parents) if path.is_file()]
            if files:
                raise HubkitError(
                    "{file} is a file, where a folder is needed: choose another path.", files[0]
                ) from error
        raise HubkitError(
            "{filename} cannot be used ({reason}): check the path.", error.filename, msg(error.strerror)
        ) from error


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """A failed write is often reported by what fails after it, such as closing the file."""
    seen = set()
    while error is not None and id(error) not in seen:  # raising an error's own cause makes a ring
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
