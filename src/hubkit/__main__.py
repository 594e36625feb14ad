"""Where the `hubkit` command and `python -m hubkit` start."""

import os
import sys


def start() -> None:
    if _misreads_paths():
        # The libraries written in Rust take every path as UTF-8, so Python must too. Windows always does.
        command = [sys.executable, "-X", "utf8", "-P", "-m", "hubkit", *sys.argv[1:]]
        os.execve(sys.executable, command, {**os.environ, "PYTHONUTF8": "1"})
    from hubkit.cli.main import main

    main()


def _misreads_paths() -> bool:
    """Whether the locale knows no accent, or takes for its own what was written in UTF-8."""
    encoding = sys.getfilesystemencoding()
    if encoding in ("utf-8", "ascii"):
        return encoding == "ascii"
    given = os.fsencode(" ".join([os.getcwd(), *sys.argv]))  # noqa: PTH109 (pathlib takes a while to import)
    return not given.isascii() and given.decode(errors="ignore").encode() == given


if __name__ == "__main__":
    start()
