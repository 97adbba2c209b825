"""A list of findings or verdicts that can be ruled on."""

from collections import Counter
from collections.abc import Callable, Sequence

from reviewer.common.errors import ReviewerError
from reviewer.rulings.calls import MAX_SUBJECTS
from reviewer.rulings.subjects import Subject
from reviewer.store.groups import Groups
from reviewer.store.listing import Paged
from reviewer.store.store import Row
from reviewer.tui.pages.links import subject_of
from reviewer.tui.state.any_review import AnyReview
from reviewer.tui.tabs.tab import Chosen
from reviewer.tui.widgets.row_list import RowList


class SubjectList(RowList):
    """A list whose rows are findings, verdicts, or groups of either."""

    def chosen(self) -> Chosen | None:
        """Return the selection if there is one, or else the row or group under the cursor."""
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
        kind = "verdict" if rows.kind == "verdict" else "finding"
        subjects = [Subject(kind, member["run_id"], member["id"]) for member in members]
        return Chosen(subjects, Counter(member["label"] for member in members) if len(members) > 1 else None)

    def return_to(self, subject: Subject) -> bool:
        """Put the cursor on a subject's row, if the list has it."""
        rows = self.rows
        is_there = isinstance(rows, Paged) and (rows.kind == "verdict") == (subject.kind == "verdict")
        index = rows.index_of(subject.scope, subject.id) if isinstance(rows, Paged) and is_there else None
        if index is not None:
            self.move_to(index)
        return index is not None

    def move_on(self) -> None:
        """Clear the selection that was ruled on, or else go to the next row."""
        if self.selected_count:
            self.clear_selection()
            self.move_to(self.cursor)
        else:
            self.move_to(self.cursor + 1)


def next_open(rows: Sequence[Row], start: int, step: int, is_open: Callable[[Row], bool]) -> int | None:
    """Find the nearest row in that direction that still needs a call, going round the ends."""
    indices = ((start + step * distance) % len(rows) for distance in range(1, len(rows) + 1))
    return next((index for index in indices if is_open(rows[index])), None)


def has_no_call(review: AnyReview, row: Row) -> bool:
    """Say whether a row still needs a call."""
    return review.call(subject_of(row)) in (None, "stale")
