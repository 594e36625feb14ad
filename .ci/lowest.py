"""Print pyproject.toml's lower bounds as pip constraints, so that the tests run on the very versions declared."""

import re
import tomllib
from pathlib import Path


def lowest() -> list[str]:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [line for name, lines in project["optional-dependencies"].items() if name != "dev" for line in lines]
    pins = []
    for line in [*project["dependencies"], *extras]:
        bound = re.fullmatch(r"([\w.-]+)(?:\[\w+\])?>=([\d.]+)[^;]*(;.*)?", line)
        if bound is None:
            raise SystemExit(f"{line} in pyproject.toml needs a lower bound, as in name>=1.2.")
        pins.append(f"{bound[1]}=={bound[2]}{bound[3] or ''}")
    return pins


if __name__ == "__main__":
    print("\n".join(lowest()))
