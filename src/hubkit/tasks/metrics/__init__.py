"""The task metrics. Each is also an `evaluate` module in this folder, which loads with no network."""

from pathlib import Path
from typing import Any

from hubkit.core.errors import HubkitError

MODULES = ("classification", "regression", "tagging", "qa", "parallel")


def load_metric(name: str) -> Any:
    """`load_metric("qa").compute(predictions=..., references=..., language="es")`."""
    if name not in MODULES:
        raise HubkitError("There is no metric {name}: choose from {modules}.", name, ", ".join(MODULES))
    import evaluate

    return evaluate.load(str(Path(__file__).with_name(f"{name}.py")), keep_in_memory=True)
