"""The forms that bring results into the study, and the one that opens another study.

What gets run is only ever typed here. It is never a draft, since a study's folder may be a stranger's.
"""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.study.create import create_study
from reviewer.study.folder import is_study
from reviewer.tui.dialogs.form import Field, Form
from reviewer.tui.host import Host
from reviewer.tui.pages.links import TASKS
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.state.drafts import Values
from reviewer.tui.state.open_study import Review
from reviewer.tui.state.opening import Opening


class _Input(NamedTuple):
    """A field, and the `flag` that it fills. Without one, it holds words as a shell would split them."""

    label: str
    hint: str
    flag: str = ""


_URL = _Input("App", "its address, such as http://localhost:3000")
_DETECTOR = _Input("Detector", "a name for it; optional", "--population")
_MORE = _Input("Options", "any others of the command's; optional")
_INPUTS = {
    "import": [
        _Input("Files", "reports or traces, or a folder of them"),
        _Input("Run", "a name for this run", "--run"),
        _Input("Defect", "what was planted; nothing for a control", "--defect"),
        _DETECTOR,
        _MORE,
    ],
    "walk": [
        _URL,
        _Input("Goal", "what the personas want; with none, they explore", "--want"),
        _Input("Done at", "text that shows once they have it", "--until-text"),
        _MORE,
    ],
    "plant": [
        _URL,
        _DETECTOR,
        _MORE,
        _Input("Command", "such as npx playwright test; with none, the personas", "--"),
    ],
}


def task_form(
    host: Host[Review], name: str, start: Callable[[list[str]], None], typed: Values
) -> Form[Review]:
    """Make the form for a command. `start` gets its arguments, and `typed` is what it held the last time."""
    inputs = {each.label.replace(" ", "_"): each for each in _INPUTS[name]}

    def arguments(values: Values) -> list[str]:
        words = [name, "-C", str(host.review.folder)]
        for key, each in inputs.items():
            text = values[key].strip()
            if text and each.flag in ("", "--"):
                words += [*each.flag.split(), *_split(text)]
            elif text:
                words.append(f"{each.flag}={text}")
        return words

    def preview(page: StudyPage, values: Values) -> None:
        page.say((f"In {one_line(Path.cwd())}, this runs:", "dim"))
        page.prose(shlex.join(["reviewer", *arguments(values)]), "cyan")

    fields = [
        Field(key, each.label, value=typed.get(key, ""), hint=each.hint, previewed=True)
        for key, each in inputs.items()
    ]
    return Form(host, TASKS[name], fields, arguments, start, draft=None, preview=preview, verb="run")


def _split(text: str) -> list[str]:
    splitter = shlex.shlex(text, posix=True)
    splitter.whitespace_split, splitter.commenters = True, ""
    if os.name == "nt":
        splitter.escape = ""
    try:
        return [os.path.expanduser(word) for word in splitter]  # noqa: PTH111 (a Path would mangle an address)
    except ValueError as error:
        raise ReviewerError(f"Can't split {quoted(text)} into words: {str(error).lower()}.") from None


def open_form(host: Host[Review], show: Callable[[Opening], object]) -> Form[Review]:
    """Make the form that opens another study, or starts one in a new folder."""

    def opened(values: Values) -> Opening:
        folder = Path(values["folder"].strip()).expanduser()
        if values["new"] == "yes" and not is_study(folder):
            create_study(folder)
        opening = Opening(lambda job: folder)
        opening.opened.result()
        return opening

    fields = [
        Field("new", "Start a new one", ("no", "yes")),
        Field("folder", "Folder", hint=f"from {one_line(Path.cwd(), 60)}"),
    ]
    return Form(host, TASKS["open"], fields, opened, show, draft=None, verb="open", start=1)
