"""The two forms that only a blind reviewer has."""

from collections.abc import Callable
from pathlib import Path

from reviewer.tui.dialogs.form import Field, Form
from reviewer.tui.dialogs.record_forms import export_path, show_markdown
from reviewer.tui.host import Host
from reviewer.tui.state.blind_review import BlindReview
from reviewer.tui.state.drafts import Values

_WHAT_UNBLINDING_DOES = (
    "You will see arms, classes, verdicts and other people's calls. The record will say when you did."
)


def export(host: Host[BlindReview]) -> Form[BlindReview]:
    """Make the form that writes the reviewer's own blind calls."""
    review = host.review

    def save(values: Values) -> Path:
        path = export_path(review.folder, values["file"], "export-blind.md")
        review.write_export(path)
        return path

    return Form(
        host,
        "Export",
        [Field("file", "File", hint="export-blind.md in the study")],
        save,
        lambda path: host.say(f"✓ Wrote {path}", "green"),
        draft="blind export",
        preview=lambda page, values: show_markdown(page, review.export()),
        tall=True,
        verb="write",
    )


def unblind(host: Host[BlindReview], then: Callable[[], object]) -> Form[BlindReview]:
    """Make the form that ends blind triage, on the record."""
    return Form(
        host,
        "Unblind?",
        [Field("why", "Reason", hint="optional")],
        lambda values: host.review.unblind(values["why"]),
        lambda _: then(),
        draft="unblind",
        preview=lambda page, values: page.say(_WHAT_UNBLINDING_DOES),
        verb="unblind",
    )
