"""Where the `hubkit` command and `python -m hubkit` start."""

import atexit
import gc
import os
import sys

OBJECTS_BETWEEN_COLLECTIONS = 20_000


def start() -> None:
    if _misreads_paths():
        # The libraries written in Rust take every path as UTF-8, so Python must too. Windows always does.
        command = [sys.executable, "-X", "utf8", "-P", "-m", "hubkit", *sys.argv[1:]]
        os.execve(sys.executable, command, {**os.environ, "PYTHONUTF8": "1"})
    # torch and transformers make objects that all last. By default Python searches them for garbage many times
    # while it imports them, and again at exit.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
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
