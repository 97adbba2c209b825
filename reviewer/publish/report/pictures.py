"""The pictures that a report shows: each hit's screenshot, and any that its template links to."""

import base64
import hashlib
import re
from operator import itemgetter
from pathlib import Path
from urllib.parse import quote

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.files import is_visible, safe_path
from reviewer.common.limits import MEGABYTE
from reviewer.common.markdown import escape
from reviewer.common.sequences import group_by
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.publish.report.choosing import Choice
from reviewer.publish.report.sources import Sources
from reviewer.store.store import Row

LARGEST_PICTURE = 10 * MEGABYTE
_KINDS = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF....WEBP": "webp"}


def visible_path(study: Path, name: str) -> Path:
    """Give the path of a file that a report may use: one in the study that isn't hidden."""
    path = safe_path(study, name)
    if not is_visible(path.resolve(), study):
        raise ReviewerError(
            f"{quoted(name)} is a hidden file or a link to one, so the report doesn't use it."
        )
    return path


def data_address(study: Path, name: str) -> str | None:
    """Give a picture of the study as a data: address. Any other file gives None."""
    try:
        content = read_bytes(visible_path(study, name), name, LARGEST_PICTURE)
    except ReviewerError:
        return None
    kind = next((kind for start, kind in _KINDS.items() if re.match(start, content, re.DOTALL)), None)
    # As an image, an SVG can run no script and load nothing.
    if name.lower().endswith(".svg") and b"<svg" in content:
        kind = "svg+xml"
    return kind and f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def screenshots(sources: Sources, choice: Choice) -> str:
    """Write a picture with a caption for each hit that has one. Reruns that look the same share one."""
    candidates = group_by(sources.screenshots, itemgetter("run_id", "defect_id"))
    alike: dict[tuple[object, ...], list[tuple[Row, Row]]] = {}
    unreadable = 0
    for verdict in choice.among(sources.verdicts):
        steps = candidates.get((verdict["run_id"], verdict["defect_id"]), [])
        addresses = ((one, data_address(sources.workspace.folder, one["screenshot"])) for one in steps)
        shown, address = next((pair for pair in addresses if pair[1]), (None, None))
        if shown and address:
            picture = hashlib.sha256(address.encode()).digest()
            caption = (
                verdict["defect_id"],
                verdict["basis"],
                verdict["as_ruled"],
                shown["type"],
                shown["element"],
            )
            alike.setdefault((picture, *caption), []).append((shown, verdict))
        elif steps:
            unreadable += 1
    blocks = []
    for first, *others in alike.values():
        runs = ", ".join(step["run_id"] for step, _ in others)
        blocks.append(_captioned(*first) + (f"<br>{escape(f'The same in {runs}')}" if others else ""))
    if unreadable:
        blocks.append(
            f"For {pluralise(unreadable, 'hit')}, the screenshot is missing or is not a usable picture."
        )
    return "\n\n".join(blocks) or "No hit has a screenshot."


def _captioned(step: Row, verdict: Row) -> str:
    basis = "● element" if verdict["basis"] == "element" else "○ page"
    if verdict["as_ruled"] != "hit":
        basis += ", overturned"
    place = " ".join(one_line(part, 80) for part in (step["page"], step["element"]) if part)
    finding = escape(f"{step['type']} at {place}")
    where = escape(f"Run {step['run_id']}, session {step['session_id']}, step {step['seq']}")
    if step["step_page"] and step["step_page"] != step["page"]:
        where += escape(f", on {one_line(step['step_page'], 80)}")
    picture = f"![{where}](../{quote(step['screenshot'])})"
    return f"{picture}<br>**{escape(step['defect_id'])}** {basis}<br>{finding}<br>{where}"
