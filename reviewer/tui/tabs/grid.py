"""The Overview's grid of verdicts: a row for each defect, a column for each population and pairing."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from reviewer.common.text import one_line, pluralise
from reviewer.rulings.subjects import Subject
from reviewer.store.filters import exactly
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.keys import MOVES
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import fitted
from reviewer.tui.widgets.line_view import LineView

_HEADER_LINES = 2
_GUTTER = 2


class GridColumn(NamedTuple):
    """`pairings` is more than 1 where a population's pairings are gathered in one column."""

    population: str | None
    pairing: str | None
    pairings: int

    @property
    def name(self) -> str:
        return pluralise(self.pairings, "pairing") if self.pairings > 1 else self.pairing or ""


class Grid(LineView, can_focus=True):
    BINDINGS = MOVES
    COMPONENT_CLASSES = {"grid--cursor"}

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.defects: list[Row] = []
        self.columns: list[GridColumn] = []
        self.row = self.column = self._first_column = 0
        self.on_open: Callable[[], object] = lambda: None
        self._cells: dict[tuple[str, GridColumn], list[Row]] = {}

    def load(self, review: Review) -> None:
        self._review, look = review, review.first_look
        pairings, self._by_pairing = look.pairings, look.by_pairing
        self._cells = defaultdict(list)
        self._totals: dict[str | None, Counter[str]] = defaultdict(Counter)
        for row in look.cells:
            column = GridColumn(
                row["population"], row["pairing"], 1 if self._by_pairing else pairings[row["population"]]
            )
            self._cells[row["defect_id"], column].append(row)
            self._totals[row["population"]][row["verdict"]] += row["count"]
        order = {population: number for number, population in enumerate(pairings)}
        self.columns = sorted(
            dict.fromkeys(column for _, column in self._cells), key=lambda c: order[c.population]
        )
        self.defects = look.defects
        self._label_width = max(
            (cell_len(one_line(d["defect_id"])) + 2 * d["marked"] for d in self.defects), default=0
        )
        self._has_counts = any(sum(row["count"] for row in cell) > 1 for cell in self._cells.values())
        self.virtual_size = Size(0, len(self.defects) + _HEADER_LINES)
        self._show_totals()

    @property
    def cell(self) -> list[Row]:
        """Counts of like verdicts under the cursor."""
        if not self.defects:
            return []
        return self._cells.get((self.defects[self.row]["defect_id"], self.columns[self.column]), [])

    @property
    def subject(self) -> Subject | None:
        """The verdict under the cursor, if there is just one."""
        return _only_verdict(self.cell)

    @property
    def cell_filter(self) -> str:
        column = self.columns[self.column]
        terms = {"defect": self.defects[self.row]["defect_id"], "population": column.population}
        terms |= {"pairing": column.pairing} if self._by_pairing else {}
        return " ".join(exactly(name, value) for name, value in terms.items())

    def move_to(self, row: int, column: int) -> None:
        self.row = max(0, min(row, len(self.defects) - 1))
        self.column = max(0, min(column, len(self.columns) - 1))
        self.on_resize()
        self.refresh()
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        if (lines := self.size.height - _HEADER_LINES) > 0:
            top = min(max(self.scroll_offset.y, self.row + 1 - lines), self.row)
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
            shown = self._widths()[2]
            self._first_column = min(
                max(self._first_column, self.column + 1 - shown), self.column, len(self.columns) - shown
            )

    def move_on(self) -> None:
        """To the next cell that has a verdict, reading across and then down."""
        width = len(self.columns)
        for index in range(self.row * width + self.column + 1, len(self.defects) * width):
            if (self.defects[index // width]["defect_id"], self.columns[index % width]) in self._cells:
                self.move_to(*divmod(index, width))
                return

    def action_move(self, step: int) -> None:
        self.move_to(self.row + step, self.column)

    def action_sideways(self, step: int) -> None:
        self.move_to(self.row, self.column + step)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - _HEADER_LINES - 1))

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * len(self.defects))

    def action_open(self) -> None:
        if self.cell:
            self.on_open()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y >= _HEADER_LINES:
            label, cell, _ = self._widths()
            column = self._first_column + max(0, offset.x - _GUTTER - label) // cell
            self.move_to(self.scroll_offset.y + offset.y - _HEADER_LINES, column)
            if event.chain > 1:
                self.action_open()

    def _widths(self) -> tuple[int, int, int]:
        """Of the labels and of a cell, and how many columns are in view."""
        room, count = self.scrollable_content_region.width - _GUTTER, max(1, len(self.columns))
        least, most = (18, 46) if self._has_counts else (11, 20)
        label = min(max(self._label_width, 6) + 1, max(room // 4, room - least * count))
        cell = max(least, min(most, (room - label) // count))
        if self._has_counts and room - label - 18 * count > 12:
            cell = max(least, min(most, (room - label - 30) // count))
        shown = max(1, min(count, (room - label) // cell))
        spare = room - label - cell * shown
        return label + (min(spare, 44) if spare > 12 and shown == count else 0), cell, shown

    def render_line(self, y: int) -> Strip:
        width, base = self.scrollable_content_region.width, self.rich_style
        row = self.scroll_offset.y + y - _HEADER_LINES
        if not self.defects or (y >= _HEADER_LINES and row >= len(self.defects)):
            return Strip.blank(width, base)
        label, cell, shown = self._widths()
        columns = self.columns[self._first_column : self._first_column + shown]
        if y < _HEADER_LINES:
            return Strip(_styled(self._header(y, columns, label, cell), base)).adjust_cell_length(width, base)
        defect = self.defects[row]
        name = one_line(defect["defect_id"]) + (" *" if defect["marked"] else "")
        described = label - self._label_width > 12
        marks = [
            (" " * _GUTTER, ""),
            (
                fitted(name, (self._label_width + 1 if described else label) - 1) + " ",
                "bold" if row == self.row else "",
            ),
        ]
        if described:
            marks.append(
                (" " + fitted(one_line(defect["description"]), label - self._label_width - 3) + " ", "dim")
            )
        segments = _styled(marks, base)
        for column in columns:
            here = (row, column) == (self.row, self.columns[self.column])
            style = self.get_component_rich_style("grid--cursor") if here else base
            inner = Strip(
                _styled(self._cell_marks(self._cells.get((defect["defect_id"], column), []), cell - 2), style)
            )
            edges = Segment("[" if here else " ", style), Segment("]" if here else " ", style)
            segments += [edges[0], *inner.adjust_cell_length(cell - 2, style), edges[1]]
        return Strip(segments).adjust_cell_length(width, base)

    def _header(self, y: int, columns: list[GridColumn], label: int, cell: int) -> list[symbols.Mark]:
        hidden = len(self.columns) - len(columns)
        marks = [(" " * _GUTTER + fitted(f"← {hidden} more →" if y and hidden else "", label), "dim")]
        if y:
            return marks + [(" " + fitted(one_line(column.name), cell - 1), "dim") for column in columns]
        for population, alike in groupby(columns, lambda column: column.population):
            marks.append((" " + fitted(one_line(population), cell * len(list(alike)) - 1), "bold"))
        return marks

    def _show_totals(self) -> None:
        totals = (
            f"{one_line(population or 'all')} {counts['hit']:,} in {counts['hit'] + counts['miss']:,}"
            for population, counts in self._totals.items()
        )
        self.border_subtitle = Text(symbols.dotted(*totals)) if len(self._totals) > 1 else None

    def _cell_marks(self, cell: list[Row], width: int) -> list[symbols.Mark]:
        if not cell:
            return []
        doubted = sum(row["count"] for row in cell if row["doubted"] and row["verdict"] == "hit")
        if subject := _only_verdict(cell):
            text, style = symbols.verdict_mark(cell[0])
            if len(text) + 3 > width:
                text = {"element": "● elem", "no_effect": "∅ none"}.get(
                    cell[0]["basis"] or cell[0]["verdict"], text
                )
            call, call_style = symbols.call_mark(self._review.call(subject))
            return [(text + " ", style), ("!" * doubted, "bold yellow"), (call[:1], call_style)]
        counts = Counter[str]()
        for row in cell:
            counts[row["basis"] or row["verdict"]] += row["count"]
        hits = counts["element"] + counts["page"]
        tally = f"{hits:>2}/{hits + counts['miss']:<2} "
        warning = f" !{doubted}" if doubted else ""
        return [
            (tally, "" if hits else "dim"),
            *_signs(counts, width - max(len(tally), 6) - 4),
            (warning, "bold yellow"),
        ]


def _only_verdict(cell: list[Row]) -> Subject | None:
    return (
        Subject("verdict", cell[0]["run_id"], cell[0]["defect_id"])
        if len(cell) == 1 and cell[0]["count"] == 1
        else None
    )


def _signs(counts: Counter[str], room: int) -> list[symbols.Mark]:
    """A sign for each verdict, or where there are too many, for each share of them."""
    total = counts.total()
    scale, marks, drawn, so_far = min(1.0, room / total), [], 0, 0
    for name, (text, style) in symbols.VERDICTS.items():
        so_far += counts[name]
        # A rare hit still gets a sign.
        length = max(round(so_far * scale) - drawn, name in ("element", "page") and counts[name] > 0)
        marks.append((text[0] * length, style))
        drawn += length
    return marks


def _styled(marks: list[symbols.Mark], base: Style) -> list[Segment]:
    return [Segment(text, base + Style.parse(style) if style else base) for text, style in marks]
