"""Where `reviewer` starts."""

import os
import sys
from pathlib import Path

from reviewer.cli.exits import clear_exits
from reviewer.cli.sections import COMMANDS


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Redirected output is UTF-8 on every system; a terminal keeps its own encoding.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    with clear_exits():
        _run(sys.argv[1:])


def _run(words: list[str]) -> None:
    if _only_opens_the_app(words) and "_REVIEWER_COMPLETE" not in os.environ:
        # `reviewer [DIR]` has nothing to parse, and its first frame needn't wait for the parser to load.
        from reviewer.tui.launch import launch

        launch(Path(words[0]) if words else None)
    else:
        from reviewer.cli.main import cli

        cli(prog_name="reviewer")


def _only_opens_the_app(words: list[str]) -> bool:
    """Tell `reviewer` and `reviewer DIR` from a command, even where a folder has a command's name."""
    if not words:
        return True
    return len(words) == 1 and words[0] not in COMMANDS and Path(words[0]).is_dir()


if __name__ == "__main__":
    main()
