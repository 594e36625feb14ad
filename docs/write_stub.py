"""Write the typed signatures of the public functions from their settings models: `python docs/write_stub.py`."""

import inspect
import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BeforeValidator
from pydantic_core import PydanticUndefined

import hubkit
from hubkit.signatures import option_fields

STUB = Path(hubkit.__file__).with_suffix(".pyi")
WIDTH = 120


class Stub:
    def __init__(self):
        self.imports = {"collections.abc": {"Sequence"}, "typing": {"Any", "Literal"}}

    def name(self, kind):
        module = kind.__module__.removesuffix("._local")  # where Python 3.13 keeps Path
        if module != "builtins":
            self.imports.setdefault(module, set()).add(kind.__name__)
        return kind.__name__

    def written(self, kind):
        origin, arguments = get_origin(kind), get_args(kind)
        if origin in (Union, UnionType):
            return self.union(map(self.written, arguments))
        if origin is Literal:
            return f"Literal[{', '.join(map(repr, arguments))}]"
        if origin is Callable:
            return f"{self.name(origin)}[[{', '.join(map(self.written, arguments[0]))}], {self.written(arguments[1])}]"
        if origin:
            return f"{self.name(origin)}[{', '.join(map(self.written, arguments))}]"
        return "None" if kind is NoneType else "..." if kind is ... else self.name(kind)

    def accepted(self, kind, metadata=()):
        """What a setting takes, which is more than what it holds: `10m` for seconds, or one name for a list."""
        origin, arguments = get_origin(kind), get_args(kind)
        if origin is Annotated:
            return self.accepted(arguments[0], [*metadata, *arguments[1:]])
        if origin in (Union, UnionType):
            return self.union(self.accepted(inner, metadata) for inner in arguments)
        converters = [rule for rule in metadata if isinstance(rule, BeforeValidator)]
        if kind is NoneType:
            return "None"
        if converters and converters[0].json_schema_input_type is not PydanticUndefined:
            return self.written(converters[0].json_schema_input_type)
        if origin is list:
            item = self.accepted(arguments[0], converters)
            return self.union([*([item] if converters else []), f"Sequence[{item}]"])
        return self.written(str | os.PathLike[str] if kind is Path or (converters and kind is str) else kind)

    @staticmethod
    def union(parts):
        return " | ".join(sorted(dict.fromkeys(parts), key=lambda part: part == "None"))

    def function(self, function):
        hints, parameters = get_type_hints(function), {}
        for name, own in inspect.signature(function).parameters.items():
            if own.kind is own.KEYWORD_ONLY:
                parameters["*"] = "*"
            if name in hints and own.kind is not own.VAR_KEYWORD:
                parameters[name] = f"{name}: {self.written(hints[name])}{' = ...' * (own.default is not own.empty)}"
        for name, field in option_fields(function.__name__).items():
            parameters["*"] = "*"
            kind = self.accepted(field.annotation, field.metadata)
            parameters.setdefault(name, f"{name}: {kind}{' = ...' * (not field.is_required())}")
        lines = [f"def {function.__name__}(", "   "]
        for parameter in parameters.values():
            lines += ["   "] * (len(lines[-1]) + len(parameter) + 2 > WIDTH)
            lines[-1] += f" {parameter},"
        summary = (inspect.getdoc(function) or "").partition("\n")[0]
        return "\n".join(
            [*lines, f") -> {self.written(hints['return'])}:", f'    """{summary}"""' if summary else "    ..."]
        )

    def text(self):
        public = [getattr(import_module(f"hubkit.{module}"), name) for name, module in hubkit._MODULE_OF.items()]
        functions = [self.function(one) for one in public if inspect.isfunction(one)]
        for kind in filter(inspect.isclass, public):
            self.name(kind)
        imports = [f"from {module} import {', '.join(sorted(names))}" for module, names in sorted(self.imports.items())]
        opening = f"# Written from the settings models by `python docs/{Path(__file__).name}`."
        return "\n\n".join(["\n".join([opening, *imports]), f"__all__ = {hubkit.__all__}", *functions]) + "\n"


if __name__ == "__main__":
    STUB.write_text(Stub().text(), encoding="utf-8", newline="\n")
