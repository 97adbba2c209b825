"""Detects signals for the run writer: in a run that is being added, or in runs that the study has."""

from pathlib import Path

from reviewer.importers.run_tables import Detected
from reviewer.signals.detection import detect_in_files
from reviewer.study.settings import Settings


def detect_in(draft_folder: Path, settings: Settings) -> Detected:
    """Detect the signals in a folder that holds one run's sessions and events, for `RunTables.detect`."""
    return Detected(*detect_in_files(draft_folder, settings))
