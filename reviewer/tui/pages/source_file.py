"""A file that a finding points into, shown as text so that opening it can never run it."""

from pathlib import Path

from reviewer.common.bounded import read_text
from reviewer.common.text import one_line, pluralise
from reviewer.tui.pages.page import StudyPage

_LARGEST_FILE = 20 * 2**20
_LINES_AROUND = 500


def file_page(page: StudyPage, path: Path, line: int | None) -> None:
    """Write the file's lines with their numbers, starting near the line of the finding."""
    page.title = one_line(path)
    lines = read_text(path, path.name, _LARGEST_FILE).replace("\r\n", "\n").removesuffix("\n").split("\n")
    first = max(1, min(line or 1, len(lines)) - _LINES_AROUND)
    shown = lines[first - 1 : first + 2 * _LINES_AROUND]
    page.say(("The file as it is now, which may not be as the run saw it.", "dim"))
    for number, text in enumerate(shown, first):
        is_marked = number == line
        if is_marked:
            page.start_here()
        lead = (f"{'▶' if is_marked else ' '}{number:>5} ", "bold yellow" if is_marked else "dim")
        page.say((one_line(text.expandtabs(4), 400), "bold" if is_marked else ""), lead=lead)
    if len(shown) < len(lines):
        page.say((f"These are {len(shown):,} of its {pluralise(len(lines), 'line')}.", "dim"))
