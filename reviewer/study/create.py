"""Writes the templates of a new study, and never over a file that is there."""

import json
import os
from importlib.resources import files
from pathlib import Path

from reviewer.common.files import write_atomically
from reviewer.common.text import one_line
from reviewer.study.folder import SETTINGS_FILE, table_files
from reviewer.study.schema import TABLES

# A header-only sessions, evidence or events table would suggest that a scanner's study needs one.
_TABLES = ("defects", "plan", "runs", "findings")


def create_study(folder: Path) -> tuple[list[str], list[str]]:
    """Start a study. Return the names that were written, and those that were there already."""
    templates = files("reviewer.study") / "templates"
    title = json.dumps(one_line(folder.resolve().name), ensure_ascii=False)
    contents = {
        SETTINGS_FILE: (templates / SETTINGS_FILE).read_text("utf-8").replace('"TITLE"', title),
        "README.md": (templates / "README.md").read_text("utf-8"),
    }
    kept = []
    present = table_files(folder) if folder.is_dir() else {}
    for name in _TABLES:
        if present.get(name):
            kept.append(present[name][0])
        else:
            # The added columns are for importers to fill, and would only be more commas to type.
            titles = [column.name for column in TABLES[name].columns if not column.added]
            contents[f"{name}.csv"] = ",".join(titles) + "\n"
    written = []
    for name, content in contents.items():
        if os.path.lexists(folder / name):
            kept.append(name)
        else:
            write_atomically(folder / name, content)
            written.append(name)
    return written, kept
