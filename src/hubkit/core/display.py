"""Results as tables, which a terminal prints and a notebook shows. Whatever a cell holds stays text."""

from collections.abc import Sequence
from dataclasses import fields
from html import escape
from typing import Any, NamedTuple, TypeVar

from hubkit.core.messages import msg, numeral, translate

MOST_ROWS = 100
Row = TypeVar("Row")


class Table(NamedTuple):
    """The arguments of `cli.options.print_table`."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def translated(self) -> tuple[list[str], list[list[str]]]:
        return [*map(translate, self.header)], [[*map(translate, row)] for row in self.rows]


class Rows(list[Row]):
    """A list of dataclasses, which a notebook shows as a table."""

    def _repr_html_(self) -> str | None:
        if not self:
            return None
        rows: list[Any] = self[:MOST_ROWS]
        names = [field.name for field in fields(rows[0]) if any(getattr(row, field.name) is not None for row in rows)]
        more = (
            [translate(msg("And {count:,} more [row|rows].", len(self) - len(rows)))] if len(self) > len(rows) else []
        )
        return as_html(Table(names, [[_cell(getattr(row, name)) for name in names] for row in rows]), *more)


def _cell(value: object) -> object:
    return numeral(value, ".4g") if isinstance(value, float) else "" if value is None else value


def as_html(*blocks: Table | str) -> str:
    """For a result's `_repr_html_`: tables, and paragraphs of plain text."""
    parts = [_table(block) if isinstance(block, Table) else _element("p", block) for block in blocks]
    # Without these classes, Jupyter sets what stands between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def framed(page: str) -> str:
    """A whole HTML page inside a notebook, where its styles reach nothing else."""
    return f'<iframe sandbox srcdoc="{escape(page)}" style="width:100%;height:40em;border:0"></iframe>'


def _table(table: Table) -> str:
    header, rows = table.translated()
    head = "".join(_element("th", name) for name in header)
    body = "".join(f"<tr>{''.join(_element('td', cell) for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _element(tag: str, text: str) -> str:
    return f'<{tag} dir="auto" style="text-align:start;white-space:pre-wrap">{escape(text)}</{tag}>'
