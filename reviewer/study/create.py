"""Writes the templates of a new study, and never over a file that is there."""

import json
import os
from importlib.resources import files
from pathlib import Path

from reviewer.common.files import write_atomically
from reviewer.common.text import one_line
from reviewer.study.folder import SETTINGS_FILE, table_files

# Only the tables and columns that people fill in by hand. The others are for importers.
_HEADERS = {
    "defects": "defect_id,page,element,expects,dose,description,blind,expected_miss,patch",
    "plan": "defect_id,population,pairing,replicate,sessions",
    "runs": "run_id,defect_id,population,pairing,replicate,target,started_at,cost,detector_version,status",
    "findings": "run_id,finding_id,type,page,element,summary,affected",
}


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
    for name, header in _HEADERS.items():
        if present.get(name):
            kept.append(present[name][0])
        else:
            contents[f"{name}.csv"] = header + "\n"
    written = []
    for name, content in contents.items():
        if os.path.lexists(folder / name):
            kept.append(name)
        else:
            write_atomically(folder / name, content)
            written.append(name)
    return written, kept
