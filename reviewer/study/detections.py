"""Remembers the thresholds that each run's signals were detected under, in `detected/`.

It is a file of its own because a run in which nothing fired has no finding to carry them.
"""

import json
from pathlib import Path
from typing import Any

from reviewer.common.files import list_files, write_atomically
from reviewer.common.text import pluralise, quoted
from reviewer.study.settings import USUAL_STREAK, Settings, Signal

FOLDER = "detected"
SIGNAL_TYPES = (
    "rage_click",
    "dead_click",
    "dead_input",
    "error_click",
    "error_page",
    "findability_gap",
    "confusion_topology",
    "covered_control",
    "unreachable_control",
    "failed_request",
    "slow_answer",
    "broken_image",
    "abandoned_step",
)


def limits_of(settings: Settings) -> dict[str, int]:
    """Return the numbers that the rules compare with, by the name that their SQL uses."""
    unset = Signal()
    return {
        "streak": settings.signals.get("rage_click", unset).streak or USUAL_STREAK,
        "min_status": settings.signals.get("error_page", unset).min_status,
        "returns": settings.signals.get("confusion_topology", unset).returns,
    }


def thresholds(settings: Settings) -> dict[str, Any]:
    """Return every setting that can change what is detected, as plain JSON data."""
    chosen: dict[str, Any] = dict(limits_of(settings))
    for name in SIGNAL_TYPES:
        signal = settings.signals.get(name, Signal())
        if signal.ignore:
            chosen[f"{name}.ignore"] = sorted(signal.ignore)
    for key, value in settings.pages._asdict().items():
        if value:
            chosen[f"pages.{key}"] = list(value) if isinstance(value, tuple) else value
    return chosen


def detection_file(stem: str) -> str:
    """Return the path, within the study, of the record for the run whose files have this stem."""
    return f"{FOLDER}/{stem}.json"


def record_detection(folder: Path, stem: str, run_id: str, settings: Settings) -> None:
    """Note that the run's signals were detected under these settings. A note that is right is left alone."""
    path = folder / detection_file(stem)
    record = {"run_id": run_id, "thresholds": thresholds(settings)}
    if _read(path) != record:
        write_atomically(path, json.dumps(record, indent=2, ensure_ascii=False) + "\n")


def stale_notices(folder: Path, settings: Settings) -> list[str]:
    """Return a notice if any run's signals were detected under other thresholds than today's."""
    current = thresholds(settings)
    runs: list[str] = []
    changed: set[str] = set()
    for name in list_files(folder, FOLDER, ".json"):
        record = _read(folder / name)
        used = record.get("thresholds", {})
        # A study may keep files of its own in a folder of this name.
        is_ours = "run_id" in record and isinstance(used, dict) and limits_of(settings).keys() <= used.keys()
        if is_ours and used != current:
            runs.append(str(record["run_id"]))
            changed.update(key for key in (*used, *current) if used.get(key) != current.get(key))
    if not runs:
        return []
    return [
        f"The signals of {pluralise(len(runs), 'run')} ({quoted(', '.join(sorted(runs)))}) were detected "
        f"under older thresholds: study.toml has since changed {', '.join(sorted(changed))}. "
        "Run `reviewer detect --all --replace`."
    ]


def _read(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}
