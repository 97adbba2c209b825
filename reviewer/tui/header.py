"""The two lines at the top: the study and the state of its record, then the tabs and what needs attention."""

from collections.abc import Sequence

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.freeze.health import Backlog, Health
from reviewer.tui.keys import TABS, TabName
from reviewer.tui.state.any_review import AnyReview
from reviewer.tui.widgets.bar import clickable

# From this width there is room for more words, and for a list of contents.
ROOMY = 110


def title_line(review: AnyReview, state: Sequence[Text]) -> tuple[Text, Text]:
    """Return the left and right of the top line: the study's title, and its state."""
    synthetic = [Text("synthetic", "magenta")] if review.store.settings.synthetic else []
    return Text(one_line(review.title), "bold"), Text.assemble((" · ", "dim")).join([*synthetic, *state])


def freeze_state(health: Health, backlog: Backlog, roomy: bool) -> list[Text]:
    """Say whether the study is frozen, whether its record is intact, and what awaits an amendment."""
    parts = []
    if manifest := health.manifest:
        parts.append(Text(f"frozen {manifest.frozen_on}" if roomy else "frozen", "dim"))
        if manifest.amendments and roomy:
            parts.append(Text(pluralise(len(manifest.amendments), "amendment"), "dim"))
    elif health.checked and not health.faults:
        parts.append(clickable(Text("not frozen", "dim"), "a"))
    if health.faults:
        what = (
            "files can't be read" if health.unloadable else f"{pluralise(len(health.faults), 'check')} failed"
        )
        parts.append(clickable(Text(f"✗ {what} (!)", "bold red"), "!"))
    elif manifest:
        parts.append(clickable(Text("✓ intact", "green"), "!"))
    if failed := len(health.failed_assertions):
        fail = "fails" if failed == 1 else "fail"
        parts.append(clickable(Text(f"✗ {pluralise(failed, 'assertion')} {fail}", "bold red"), "4"))
    if health.edited_runs:
        parts.append(clickable(Text(f"{pluralise(len(health.edited_runs), 'run')} edited", "yellow"), "!"))
    if backlog.pending:
        pending = pluralise(backlog.pending, "ruling") if roomy else f"{backlog.pending:,}"
        parts.append(clickable(Text(f"{pending} pending", "yellow"), "a"))
    return parts


def tab_line(
    names: Sequence[TabName], shown: str, health: Health, backlog: Backlog, width: int
) -> tuple[Text, Text]:
    """Return the left and right of the second line: the tabs, and counts of what needs attention."""
    tabs = Text()
    for name in names:
        number = str(TABS.index(name) + 1)
        words = Text.assemble((f" {number} ", "" if name == shown else "cyan"), f"{name.title()} ")
        words.stylize("bold reverse blue" if name == shown else "")
        tabs.append_text(clickable(words, number))
    needs = [
        (backlog.disputed.total(), "≠", "disputed (x)", "x"),
        (backlog.stale, "↻", "stale", "4"),
        (len(health.notices), "!", "to note (!)", "!"),
    ]

    def attention(in_words: bool) -> Text:
        return Text("  ").join(
            clickable(Text(f"{sign} {count:,} {words}" if in_words else f"{sign}{count:,}", "magenta"), key)
            for count, sign, words, key in needs
            if count
        )

    return tabs, attention(tabs.cell_len + attention(True).cell_len + 4 <= width)
