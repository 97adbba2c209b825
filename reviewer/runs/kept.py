"""Tells the redactor what a study needs it to leave alone."""

from pathlib import Path

from reviewer.redaction import Kept
from reviewer.runs.files import read_rows
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings


def kept_by(folder: Path, settings: Settings) -> Kept:
    """List the study's `keep_query` keys, and the places that its defects and its [pages] name.

    An id that looks like a token stays where the study names it, or no finding could land on that defect.
    """
    defects = read_rows(folder, settings, TABLES["defects"], table_files(folder)["defects"])
    places = {defect[column] for defect in defects for column in ("page", "element", "expects")}
    pages = settings.pages
    return Kept(pages.keep_query, sorted(filter(None, {*places, *pages.aliases, *pages.routes})))
