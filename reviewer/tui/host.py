"""What a tab or a dialog may ask of the screen that holds it."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from textual.screen import Screen

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.freeze.health import Health
from reviewer.tui.pages.links import Destination
from reviewer.tui.state.any_review import AnyReview
from reviewer.tui.state.view_state import ViewState

SomeReview_co = TypeVar("SomeReview_co", bound=AnyReview, covariant=True)


class Host(Protocol[SomeReview_co]):
    """A `Host[Review]` has the whole study. A `Host[BlindReview]` has only the blind views."""

    state: ViewState

    @property
    def review(self) -> SomeReview_co:
        """The study, as it was last loaded."""

    @property
    def health(self) -> Health:
        """The notices, and the result of the last checks."""

    def say(self, message: str, style: str = "") -> None:
        """Show a message in the status line."""

    def show_error(self, error: ReviewerError) -> None:
        """Show a refusal or a failure."""

    def show_hints(self) -> None:
        """Ask the tab in view for its hints again."""

    def new_job(self) -> Job:
        """Return a job whose progress the status line shows."""

    def open(self, destination: Destination) -> None:
        """Follow a link, before the next key is handled."""

    async def begin_filter(self, text: str, columns: Sequence[str], apply: Callable[[str], object]) -> None:
        """Let the user type a filter over these columns. `apply` gets it at every change."""

    async def show_dialog(self, dialog: Screen[None]) -> None:
        """Open a form or another dialog over the tabs."""

    def recorded(self, review: AnyReview, ruling_id: str | None, what: str) -> None:
        """Say that a ruling was written through `review`. One whose id is given can be undone with a key."""

    def look_again(self) -> None:
        """Look at the study's files now, because they were just changed."""
