"""A list of findings or verdicts that can be ruled on."""

from collections import Counter
from collections.abc import Callable, Sequence

from reviewer.common.errors import ReviewerError
from reviewer.rulings.calls import MAX_SUBJECTS
from reviewer.rulings.subjects import Subject
from reviewer.store.groups import Groups
from reviewer.store.listing import Paged
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages.links import subject_of
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import Chosen
from reviewer.tui.widgets.row_list import Column, RowList

_NEARBY = 100


def call_column(review: Review, shown_from: int = 0) -> Column:
    return Column(
        "call", 14, lambda row: symbols.call_mark(review.call(subject_of(row))), shown_from=shown_from
    )


def caveats_cell(row: Row) -> symbols.Mark:
    if row["doubts"]:
        return "! " + " ".join(row["caveats"]), "yellow"
    return " ".join(row["caveats"]), "dim"


class SubjectList(RowList):
    def chosen(self) -> Chosen | None:
        """The selection if there is one, or else the row or group under the cursor."""
        rows = self.rows
        if not isinstance(rows, Paged) or not rows:
            return None
        if self.selected_count:
            members = rows.members(self.selected, self.inverted, MAX_SUBJECTS + 1)
        elif isinstance(rows, Groups):
            members = rows.members([self.cursor], False, MAX_SUBJECTS + 1)
        else:
            return Chosen([subject_of(self.current)])
        if len(members) > MAX_SUBJECTS:
            raise ReviewerError(f"One ruling holds at most {MAX_SUBJECTS:,} subjects. Narrow the filter.")
        subjects = [Subject(rows.kind, member["run_id"], member["id"]) for member in members]
        return Chosen(subjects, Counter(member["label"] for member in members))

    def return_to(self, subject: Subject) -> bool:
        """Put the cursor on a subject's row, if that is close by."""
        nearby = range(max(0, self.cursor - _NEARBY), min(len(self.rows), self.cursor + _NEARBY))
        for index in () if isinstance(self.rows, Groups) else nearby:
            if subject_of(self.rows[index]) == subject:
                self.move_to(index)
                return True
        return False

    def move_on(self) -> None:
        if self.selected_count:
            self.clear_selection()
            self.move_to(self.cursor)
        else:
            self.move_to(self.cursor + 1)


def next_open(rows: Sequence[Row], start: int, step: int, is_open: Callable[[Row], bool]) -> int | None:
    """The nearest row in that direction that still needs a call, going round the ends."""
    indices = ((start + step * distance) % len(rows) for distance in range(1, len(rows) + 1))
    return next((index for index in indices if is_open(rows[index])), None)


def has_no_call(review: Review, row: Row) -> bool:
    return review.call(subject_of(row)) in (None, "stale")
