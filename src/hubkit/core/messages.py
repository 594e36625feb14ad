"""Messages that are English in files, `--json` and `str(error)`, and in the reader's language on the screen.

The translations are the `.po` files of each pack. `docs/extending.md` says how to write a message and update them.
"""

import json
import locale
import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from numbers import Real
from string import Formatter
from typing import Any, Self

from hubkit.languages.catalogues import Plural, catalogue, localised

_FORMS = re.compile(r"\[([^][|]*)\|([^][|]*)\]")


class Message(str):
    """English text that keeps its id and its values, from which it is worded again in another language."""

    id: str
    values: dict[str, Any]
    domain = "messages"
    template: str | None = None  # the English with its placeholders, so that the values are translated even without it

    @classmethod
    def of(cls, english: str, id: str, values: Mapping[str, Any], domain: str = "messages") -> Self:
        """A text that is already worded in English, as by a file or a library, with the id that translates it."""
        message = cls(english)
        message.id, message.values, message.domain = id, dict(values), domain
        return message

    def translated(self, language: str) -> str:
        template = catalogue(language, self.domain).get(self.id, self.template)
        if template is None or not self.values:
            return template or str(self)
        values = {
            name: value.translated(language) if isinstance(value, Message) else localised(value, language)
            for name, value in self.values.items()
        }
        try:
            return (template.form(self.values["count"]) if isinstance(template, Plural) else template).format(**values)
        except (LookupError, ValueError, TypeError, AttributeError):  # a translator's slip must not hide the message
            return str(self)


def msg(template: object, /, *values: object) -> str:
    """The values fill the named placeholders in order, and `{count}` chooses in each `[row|rows]`.

    With no values, the text is its own id, and its braces are literal.
    """
    if not values:
        known = _kept(template)
        return known if isinstance(known, Message) else Message.of(str(template), str(template), {})
    one, other = plural_forms(str(template))
    named = dict(zip(placeholders(other), map(_kept, values), strict=True))
    english = one if named.get("count") == 1 else other
    message = Message.of(english.format(**named), one, named)
    message.template = english
    return message


def joined(separator: str, parts: Iterable[object]) -> str:
    """`str.join`, which would forget that the parts are messages."""
    values = list(parts)
    return msg(separator.join(f"{{part{at}}}" for at in range(len(values))), *values)


def numeral(value: float, spec: str = ",") -> str:
    """A number by itself, as in a table's cell."""
    return msg(f"{{value:{spec}}}", value)


def plural_forms(template: str) -> tuple[str, str]:
    return _FORMS.sub(r"\1", template), _FORMS.sub(r"\2", template)


@cache
def placeholders(template: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for _, name, _, _ in Formatter().parse(template) if name))


def _kept(value: object) -> object:
    """What can go to another process, and into JSON. An error stands for its message."""
    if isinstance(value, BaseException) and value.args:
        said = getattr(value, "message", value.args[0])
        return said if isinstance(said, Message) else str(value)
    if isinstance(value, Real) and not isinstance(value, int | float):  # NumPy's
        return int(value) if hasattr(value, "__index__") else float(value)
    return value if isinstance(value, str | int | float) else str(value)


def packed(value: Any) -> Any:
    """A message as one string that `unpacked` restores. Its mark is NUL, which no name of a file or a sheet holds."""
    if not isinstance(value, Message):
        return value
    return "\0" + json.dumps([value, value.id, {name: packed(inner) for name, inner in value.values.items()}])


def unpacked(value: Any) -> Any:
    if isinstance(value, str) and value.startswith("\0"):
        with suppress(ValueError, TypeError, AttributeError):
            english, id, values = json.loads(value[1:])
            return Message.of(english, str(id), {name: unpacked(inner) for name, inner in values.items()})
    return value


def user_language() -> str:
    """The code of the language that the user reads, such as `es`."""
    names = ("HUBKIT_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    setting = next(filter(None, map(os.environ.get, names)), "")
    if not setting and sys.platform == "win32":
        import ctypes

        setting = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    code = re.split("[-_.:@]", setting)[0].lower()
    return code if len(code) in (2, 3) else "en"


def translate(text: object) -> str:
    """A message in the user's language. Anything else is somebody's own text, and stays as it is."""
    return text.translated(user_language()) if isinstance(text, Message) else str(text)
