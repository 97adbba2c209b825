"""The two lines at the top: the study and the state of its record, then the tabs and what needs attention."""

from collections.abc import Sequence

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.tui.keys import TABS
from reviewer.tui.state.health import Backlog, Health
from reviewer.tui.state.open_study import Review
from reviewer.tui.widgets.bar import clickable


def title_line(review: Review, health: Health, backlog: Backlog, roomy: bool) -> tuple[Text, Text]:
    parts = [Text("synthetic", "magenta")] if review.store.settings.synthetic else []
    parts += [Text("blind", "bold yellow")] if review.blind else _freeze_state(health, backlog, roomy)
    state = Text()
    for part in parts:
        state = Text.assemble(state, (" · " if state else "", "dim"), part)
    return Text(one_line(review.workspace.title), "bold"), state


def _freeze_state(health: Health, backlog: Backlog, roomy: bool) -> list[Text]:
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
    if backlog.pending:
        pending = pluralise(backlog.pending, "ruling") if roomy else f"{backlog.pending:,}"
        parts.append(clickable(Text(f"{pending} pending", "yellow"), "a"))
    return parts


def tab_line(
    names: Sequence[str], shown: str, health: Health, backlog: Backlog, width: int
) -> tuple[Text, Text]:
    tabs = Text()
    for name in names:
        number = str(TABS.index(name) + 1)
        words = Text.assemble((f" {number} ", "" if name == shown else "cyan"), f"{name.title()} ")
        words.stylize("bold reverse blue" if name == shown else "")
        tabs.append_text(clickable(words, number))
    needs = [
        (backlog.disputed.total(), "≠", "disputed (x)", "x"),
        (backlog.stale, "↻", "stale", "4"),
        (len(health.notices), "!", "to note", "!"),
    ]

    def attention(in_words: bool) -> Text:
        return Text("  ").join(
            clickable(Text(f"{sign} {count:,} {words}" if in_words else f"{sign}{count:,}", "magenta"), key)
            for count, sign, words, key in needs
            if count
        )

    return tabs, attention(tabs.cell_len + attention(True).cell_len + 4 <= width)
