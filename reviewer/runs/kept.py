"""Tells the redactor what a study needs it to leave alone."""

from contextlib import suppress
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.redaction import Kept
from reviewer.runs.files import read_defects
from reviewer.study.settings import Settings


def kept_by(folder: Path, settings: Settings) -> Kept:
    """List the study's `keep_query` keys, and the places that its defects and its [pages] name.

    An id that looks like a token stays where the study names it, or no finding could land on that defect.
    """
    places = set()
    # A fault in the defects table is reported when the study is opened, and need not cost a run.
    with suppress(ReviewerError):
        for defect in read_defects(folder, settings):
            places |= {defect["page"], defect["element"], defect["expects"]}
    pages = settings.pages
    return Kept(pages.keep_query, sorted(filter(None, {*places, *pages.aliases, *pages.routes})))
