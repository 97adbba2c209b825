"""The columns of findings and verdicts, declared once for the lists and for the tables in pages."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any, get_args

from reviewer.rulings.subjects import Subject
from reviewer.store.list_columns import OWN_PREFIX
from reviewer.study.domain import FindingClass, VerdictName
from reviewer.tui import symbols
from reviewer.tui.pages.links import subject_of
from reviewer.tui.state.any_review import AnyReview
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import ListColumn

AnyRow = Mapping[str, Any]
# Columns by the names that sort them.
Columns = dict[str, ListColumn]


def own_column(name: str) -> ListColumn:
    """Make the column for one of the user's own, from its prefixed name."""
    return ListColumn(name.removeprefix(OWN_PREFIX), lambda row: row.get(name))


def blind_columns(review: AnyReview) -> Columns:
    """Give the columns that tell nothing of a finding's run. Any column takes no room while it is empty."""
    return {
        "call": ListColumn("call", lambda row: symbols.call_mark(review.call(subject_of(row))), whole=True),
        "finding": ListColumn("finding", lambda row: (row["label"], "dim"), whole=True),
        "type": ListColumn("type", itemgetter("type")),
        "place": ListColumn("place", lambda row: (symbols.place(row), "cyan")),
        "page": ListColumn("page", lambda row: (row["page"], "cyan")),
        "element": ListColumn("element", lambda row: (row["element"], "cyan")),
        "summary": ListColumn("summary", lambda row: (row["summary"], "dim"), shown_from=100),
    }


def columns(review: Review, *names: str) -> Columns:
    """Give the columns of these names."""

    def doubts(row: AnyRow) -> symbols.Mark:
        """Name only the gravest. The pane under the list has them all."""
        hits = [(row["run_id"], row["defect_id"])] if row.get("class") == "hit" else []
        return symbols.doubts_mark(review.doubts_on(row.get("verdicts") or hits)[:1])

    declared = blind_columns(review) | {
        "class": ListColumn("class", lambda row: _ruled_class(review, row), whole=True),
        "certainty": ListColumn("certainty", _if_possible, whole=True),
        "verdict": ListColumn("verdict", symbols.verdict_mark, whole=True),
        "defect": ListColumn("defect", itemgetter("defect_id")),
        "population": ListColumn(review.population_word, itemgetter("population")),
        "pairing": ListColumn("pairing", itemgetter("pairing"), shown_from=110),
        "run": ListColumn("run", lambda row: (row["run_id"], "dim")),
        "support": ListColumn("support", itemgetter("support"), whole=True),
        "caveats": ListColumn("doubts", _caveats),
        "doubts": ListColumn("doubts", doubts),
        "rows": ListColumn("rows", lambda row: f"{row['count']:>4,}", whole=True),
        "mix": ListColumn("of which", _mix, whole=True),
    }
    return {name: declared[name] for name in names}


def _ruled_class(review: Review, finding: AnyRow) -> symbols.Mark:
    """Return a finding's class, which also says so if the verdict that it bears on was overturned."""
    defect_id = finding["defect_id"]
    if defect_id and review.call(Subject("verdict", finding["run_id"], defect_id)) == "overturned":
        if finding["class"] in ("hit", "side_effect"):
            return f"✗ {symbols.words(finding['class'])}, overturned", "red"
        return "◌ miss overturned", "green"
    return symbols.class_mark(finding)


def _caveats(verdict: AnyRow) -> symbols.Mark:
    return symbols.doubts_mark(verdict["shown_caveats"], verdict["doubts"] > 0)


def _if_possible(finding: AnyRow) -> symbols.Mark:
    return symbols.CLASSES["possible"] if finding["certainty"] == "possible" else ("", "")


def _mix(group: AnyRow) -> symbols.Mark:
    """Name the weightiest class or verdict in a group, with a plus if it has others too."""
    first = min(group["labels"], key=[*get_args(FindingClass), *get_args(VerdictName)].index)
    return symbols.words(first) + " +" * (len(group["labels"]) > 1), "green" if first == "hit" else ""
