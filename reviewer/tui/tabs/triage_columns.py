"""The columns of each view of the triage queue."""

from collections import Counter
from collections.abc import Callable

from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages.page import Queue
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.subject_list import call_column, caveats_cell
from reviewer.tui.widgets.row_list import Column

_TYPE = Column("type", 12, lambda row: row["type"], grows=3, fits=True)
_PLACE = Column("place", 10, lambda row: (symbols.place(row), "cyan"), grows=4, fits=True, keeps_end=True)
_DEFECT = Column("defect", 6, lambda row: row["defect_id"], grows=2, fits=True)
_RUN = Column("run", 6, lambda row: (row["run_id"], "dim"), grows=3, fits=True, keeps_end=True)


def columns_for(review: Review, queue: Queue, group_call: Callable[[Row], symbols.Mark]) -> list[Column]:
    if review.blind:
        from reviewer.rulings.blinding import blind_label

        seed = review.store.settings.analysis.bootstrap_seed
        label = Column("finding", 8, lambda row: (blind_label(seed, row["run_id"], row["finding_id"]), "dim"))
        return [call_column(review), label, _TYPE, _PLACE, _summary(shown_from=100)]
    if queue.grouped:
        key = [_TYPE, _PLACE] if queue.kind == "finding" else [_DEFECT, _population()]
        return [
            Column("call", 14, group_call),
            Column("rows", 6, lambda row: f"{row['count']:>6,}"),
            *key,
            Column("of which", 12, _mix, grows=2),
        ]
    if queue.kind == "finding":
        return [
            call_column(review),
            Column("class", 12, symbols.class_mark),
            _TYPE,
            _PLACE,
            _RUN._replace(shown_from=100),
            _summary(shown_from=110),
        ]
    return [
        call_column(review),
        Column("verdict", 11, symbols.verdict_mark),
        _DEFECT,
        _RUN,
        _population(shown_from=110),
        Column("pairing", 7, lambda row: row["pairing"], grows=1, shown_from=110, fits=True),
        Column("caveats", 14, caveats_cell, grows=4),
    ]


def _summary(shown_from: int) -> Column:
    return Column("summary", 10, lambda row: (row["summary"], "dim"), grows=1, shown_from=shown_from)


def _population(shown_from: int = 0) -> Column:
    return Column("population", 10, lambda row: row["population"], grows=1, shown_from=shown_from, fits=True)


def _mix(row: Row) -> symbols.Mark:
    return ", ".join(
        f"{count:,} {symbols.words(label)}" for label, count in Counter[str](row["labels"]).most_common()
    ), "dim"
