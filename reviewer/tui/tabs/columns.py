"""The columns of the lists of findings and verdicts."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple, get_args

from reviewer.store.list_columns import OWN_PREFIX
from reviewer.store.store import Row
from reviewer.study.domain import FindingClass, VerdictName
from reviewer.tui import symbols
from reviewer.tui.pages.links import Queue, subject_of
from reviewer.tui.pages.marks import ruled_class_mark
from reviewer.tui.state.any_review import AnyReview
from reviewer.tui.state.open_study import Review
from reviewer.tui.widgets.row_list import ListColumn


class Offered(NamedTuple):
    """The columns that a list can show, by the names that sort it, and those that it usually shows."""

    columns: dict[str, ListColumn]
    usual: list[str]


TYPE = ListColumn("type", itemgetter("type"))
PLACE = ListColumn("place", lambda row: (symbols.place(row), "cyan"))
SUMMARY = ListColumn("summary", lambda row: (row["summary"], "dim"), shown_from=100)
VERDICT = ListColumn("verdict", symbols.verdict_mark, whole=True)
DEFECT = ListColumn("defect", itemgetter("defect_id"))
CAVEATS = ListColumn("doubts", symbols.caveats_mark)
_PAGE = ListColumn("page", lambda row: (row["page"], "cyan"))
_ELEMENT = ListColumn("element", lambda row: (row["element"], "cyan"))
_RUN = ListColumn("run", lambda row: (row["run_id"], "dim"))
_PAIRING = ListColumn("pairing", itemgetter("pairing"))


def call_column(review: AnyReview) -> ListColumn:
    """Make the column of calls. Like any column, it takes no room while it is empty."""
    return ListColumn("call", lambda row: symbols.call_mark(review.call(subject_of(row))), whole=True)


def own_column(name: str) -> ListColumn:
    """Make the column for one of the user's own, from its prefixed name."""
    return ListColumn(name.removeprefix(OWN_PREFIX), lambda row: row.get(name))


def blind_columns(review: AnyReview) -> Offered:
    """Offer the columns of the blind views."""
    columns = {
        "call": call_column(review),
        "finding": ListColumn("finding", lambda row: (row["label"], "dim"), whole=True),
        "type": TYPE,
        "place": PLACE,
        "page": _PAGE,
        "element": _ELEMENT,
        "summary": SUMMARY,
    }
    return Offered(columns, ["call", "finding", "type", "place", "summary"])


def queue_columns(review: Review, queue: Queue, group_call: Callable[[Row], symbols.Mark]) -> Offered:
    """Offer the columns of a view of the Triage tab. The usual ones are those that tell its rows apart."""
    population = ListColumn(review.population_word, itemgetter("population"))
    if queue.grouped:
        return _group_columns(review, queue, population, group_call)
    if queue.kind == "finding":
        return _finding_columns(review, population)
    return _verdict_columns(review, population)


def _finding_columns(review: Review, population: ListColumn) -> Offered:
    size = review.first_look.size
    columns = {
        "call": call_column(review),
        "class": ListColumn("class", lambda row: ruled_class_mark(review, row), whole=True),
        "certainty": ListColumn("certainty", _if_possible, whole=True),
        "population": population,
        "pairing": _PAIRING,
        "type": TYPE,
        "place": PLACE,
        "page": _PAGE,
        "element": _ELEMENT,
        "defect": DEFECT,
        "doubts": ListColumn("doubts", lambda row: symbols.doubts_mark(review.doubts_on(_hit_of(row)))),
        "run": _RUN._replace(shown_from=150 if review.compares_detectors else 100),
        "summary": SUMMARY._replace(shown_from=110 if size.runs > 1 else 0),
    }
    # Where nothing is planted every finding has the same class, and its certainty matters more.
    usual = ["call", "class" if size.defects else "certainty", "type", "place", "doubts", "summary"]
    if review.compares_detectors and size.populations > 1:
        usual.append("population")
        if size.pairings > 1:
            usual.append("pairing")
    if size.runs > (size.populations if "population" in usual else 1):
        usual.append("run")
    return Offered(columns, usual)


def _verdict_columns(review: Review, population: ListColumn) -> Offered:
    size = review.first_look.size
    by_detector = review.compares_detectors and size.populations > 1
    columns = {
        "call": call_column(review),
        "verdict": VERDICT,
        "defect": DEFECT,
        "population": population._replace(shown_from=0 if by_detector else 110),
        "pairing": _PAIRING._replace(shown_from=0 if by_detector else 110),
        "run": _RUN._replace(shown_from=130 if by_detector else 0),
        "support": ListColumn("support", itemgetter("support"), whole=True),
        "caveats": CAVEATS,
    }
    differs = {
        "population": size.populations > 1,
        "pairing": size.pairings > 1,
        "run": not by_detector or size.runs > size.populations,
    }
    return Offered(
        columns, ["call", "verdict", "defect", "caveats", *(name for name in differs if differs[name])]
    )


def _group_columns(
    review: Review, queue: Queue, population: ListColumn, call: Callable[[Row], symbols.Mark]
) -> Offered:
    key = (
        {"type": TYPE, "place": PLACE}
        if queue.kind == "finding"
        else {"defect": DEFECT, "population": population}
    )
    columns = {
        "call": ListColumn("call", call, whole=True),
        "rows": ListColumn("rows", lambda row: f"{row['count']:>4,}", whole=True),
        "mix": ListColumn("class" if queue.kind == "finding" else "verdict", _mix, whole=True),
        **key,
        "doubts": ListColumn("doubts", lambda row: symbols.doubts_mark(review.doubts_on(row["verdicts"]))),
    }
    return Offered(columns, list(columns))


def _hit_of(finding: Row) -> list[Sequence[str]]:
    return [(finding["run_id"], finding["defect_id"])] if finding["class"] == "hit" else []


def _if_possible(row: Row) -> symbols.Mark:
    return symbols.CLASSES["possible"] if row["certainty"] == "possible" else ("", "")


def _mix(group: Row) -> symbols.Mark:
    """Name the weightiest class or verdict in a group, with a plus if it has others too."""
    first = min(group["labels"], key=[*get_args(FindingClass), *get_args(VerdictName)].index)
    return symbols.words(first) + " +" * (len(group["labels"]) > 1), "green" if first == "hit" else ""
