"""Starts the app, reading the study while Textual is imported."""

import gc
import sys
from pathlib import Path

from reviewer.common.errors import ReviewerError


def launch(
    folder: Path | None = None, author: str | None = None, blind: bool = False, target: str | None = None
) -> None:
    """Run the app until it is closed, and exit with its status."""
    # Start-up makes many objects and no garbage, so collecting would only cost time.
    gc.disable()
    # A key then waits at most this long for a thread that is working in the background.
    sys.setswitchinterval(0.0005)
    from reviewer.common.job import Job
    from reviewer.study.folder import is_study
    from reviewer.tui.state.opening import Opening

    study = folder or (Path() if is_study(Path()) else None)

    def find_folder(job: Job) -> Path:
        if study:
            return study
        from reviewer.samples import own_copy

        return own_copy(job)

    opening = Opening(find_folder)
    try:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            opening.opened.result()
            raise ReviewerError("The app needs a terminal. For a pipe or a script, see `reviewer --help`.")
        from reviewer.tui.app import ReviewerApp
        from reviewer.tui.terminal import adapt_to_terminal

        greeting = "" if study else "This is your own copy of a made-up sample. `reviewer DIR` opens a study."
        adapt_to_terminal()
        app = ReviewerApp(opening, author, blind, greeting, target)
        gc.freeze()
        gc.enable()
        try:
            error = app.run()
        finally:
            if app.main and (unwritten := app.main.state.drafts.unwritten_text()):
                print(unwritten)
        if error:
            raise error
    finally:
        gc.enable()
        opening.job.cancel()
    if app.main and not study:
        print(f"Your copy of the sample, with your rulings, is in {app.main.review.folder}")
    sys.exit(1 if app.has_crashed else app.return_code)
