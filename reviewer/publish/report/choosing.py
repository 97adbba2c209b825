"""Charts and tables whose rows a template can choose, as in `rates_chart(defect="dead_pay")`."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.markdown import escape
from reviewer.common.text import quoted
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import listed
from reviewer.render.sheet_chart import sheet_chart
from reviewer.render.table import Sheet

CHART_FILE = re.compile(r"(answer|rates|survival|tally|comparison|contrasts)_chart(-[0-9a-f]{8})?\.svg")
_COLUMNS = {"defect": "defect_id", "run": "run_id", "population": "population", "pairing": "pairing"}
_Row = TypeVar("_Row", bound=Mapping[str, Any])


class Choice(NamedTuple):
    """For some columns of the verdicts, the values that a row may have. An empty cell is ""."""

    allowed: dict[str, list[str]]

    @classmethod
    def of(cls, sources: Sources, defects: Iterable[Any], named: dict[str, Any]) -> "Choice":
        """Read a template's arguments. A value that no verdict has is a mistake, and not an empty chart."""
        allowed: dict[str, list[str]] = {}
        for word, values in [*(("defect", one) for one in defects), *named.items()]:
            column = _COLUMNS.get(word.removesuffix("s").removesuffix("_id"))
            if column is None:
                raise ReviewerError(f"rows can't be chosen by {quoted(word)}. {suggestion(word, _COLUMNS)}")
            known = dict.fromkeys(row[column] or "" for row in sources.verdicts)
            for value in listed(values):
                if value not in known:
                    raise ReviewerError(
                        f"no verdict has the {word} {quoted(value)}. {suggestion(value, known)}"
                    )
            allowed.setdefault(column, []).extend(listed(values))
        return cls(allowed)

    def among(self, rows: Iterable[_Row]) -> list[_Row]:
        """Keep the chosen rows. Chosen defects come in the order in which they were named."""
        kept = list(rows)
        for column, values in self.allowed.items():
            wanted = set(values)
            kept = [row for row in kept if (row[column] or "") in wanted]
        turns = {value: turn for turn, value in enumerate(self.allowed.get("defect_id", ()))}
        return sorted(kept, key=lambda row: turns.get(row["defect_id"], 0))

    def only_by(self, *words: str) -> None:
        """Refuse a choice by anything else, for a figure that has no such rows."""
        if self.allowed.keys() - {_COLUMNS[word] for word in words}:
            how = f"be chosen only by {' or '.join(words)}" if words else "not be chosen"
            raise ReviewerError(f"this figure's rows can {how}.")


class Chart(NamedTuple):
    title: str
    svg: str

    @classmethod
    def of(cls, title: str, sheet: Sheet, sources: Sources, *notes: str | None) -> "Chart":
        return cls(title, sheet_chart(title, sheet, sources.chart_notes(str(sheet.footnote or ""), *notes)))


class Choosable:
    """A figure that prints whole, or can be called to choose its rows. A chart prints as a link."""

    def __init__(self, name: str, sources: Sources, draw: Callable[[Sources, Choice], Chart | str]) -> None:
        self._name = name
        self._sources = sources
        self._draw = draw

    def __call__(self, *defects: Any, **named: Any) -> str:
        choice = Choice.of(self._sources, defects, named)
        drawn = self._draw(self._sources, choice)
        if isinstance(drawn, str):
            return drawn
        file = f"{self._name}.svg"
        if choice.allowed:
            file = f"{self._name}-{hashlib.sha256(ascii(choice.allowed).encode()).hexdigest()[:8]}.svg"
        self._sources.charts[file] = drawn.svg
        return f"![{escape(drawn.title)}]({file})"

    def __str__(self) -> str:
        return self()
