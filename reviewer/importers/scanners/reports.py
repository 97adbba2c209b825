"""Reads a report file within the limits, and hands it to the importer that recognises it."""

import gzip
import json
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.importers.node import Node
from reviewer.importers.scanners import axe, lighthouse, pa11y, pa11y_ci, sarif
from reviewer.importers.scanners.scan import Scan, cell

MAX_BYTES = 200_000_000
MAX_VALUES = 10_000_000
MAX_DEPTH = 200

_IMPORTERS = (sarif, lighthouse, pa11y_ci, axe, pa11y)
_CHUNK = 1 << 20


class NotAReport(ReviewerError):
    """Sound JSON that no importer recognises."""


def read_report(path: Path, categories: Sequence[str] = (), name: str | None = None) -> Scan:
    """`name` is the file as messages call it."""
    scan = Scan(one_line(name or path), tuple(categories))
    try:
        _read(Node(_parse(_content(path, scan.name), scan.name), scan.name), scan)
    except MemoryError:
        raise ReviewerError(f"{scan.name} is too large for the memory here. Split it.") from None
    scan.left = +scan.left
    return scan


def _read(document: Node, scan: Scan) -> None:
    if document.value == []:
        scan.format = "an empty list"
        return
    first = document.first if document.is_list else document
    importer = next((importer for importer in _IMPORTERS if importer.recognises(first)), None)
    if importer is None:
        raise NotAReport(
            f"{scan.name} is not a report of {', '.join(importer.FORMAT for importer in _IMPORTERS)}. "
            "If it is a table of your own findings, put it in the study's findings/ folder."
        )
    scan.format = importer.FORMAT
    for part in document.items if document.is_list else [document]:
        if not importer.recognises(part):
            raise part.error(f"the list starts as a report of {importer.FORMAT}, but this is not one.")
        importer.read(part, scan)


def _content(path: Path, name: str) -> bytes:
    too_large = ReviewerError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB. Split it.")
    chunks, size, values = [], 0, 0
    try:
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                chunks.append(chunk)
                size += len(chunk)
                # Parsed, a value takes far more memory than its text, so they are counted first.
                values += sum(map(chunk.count, (b",", b"[", b"{")))
                if size > MAX_BYTES:
                    raise too_large
                if values > MAX_VALUES:
                    raise ReviewerError(f"{name} has more than the limit of {MAX_VALUES:,} values. Split it.")
    except (OSError, EOFError, zlib.error) as error:
        raise ReviewerError(f"Can't read {name}: {getattr(error, 'strerror', None) or error}.") from error
    return b"".join(chunks)


def _parse(content: bytes, name: str) -> Any:
    text = decode(content)
    if not text or text.isspace():
        raise ReviewerError(f"{name} is empty. The scanner probably failed.")
    too_deep = ReviewerError(f"{name} is nested deeper than the limit of {MAX_DEPTH} levels.")
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise ReviewerError(
            f"{name}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            "Save the scanner's whole JSON report, with nothing printed before or after it."
        ) from error
    except ValueError as error:
        raise ReviewerError(f"{name} has a number that is too long to read.") from error
    level: list[Any] = [[document]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise too_deep
    return document


def detector_version(scans: Sequence[Scan]) -> str:
    return cell("; ".join(sorted({detector for scan in scans for detector in scan.detectors})))


def breakdown(scans: Sequence[Scan]) -> str:
    """Why the scans can't count as a whole run, or nothing."""
    reasons = [one_line(reason, 300) for scan in scans for reason in scan.breakdowns]
    return "; ".join(reasons[:3]) + (f"; and {len(reasons) - 3:,} more" if reasons[3:] else "")


def started_at(scans: Sequence[Scan]) -> datetime | None:
    moments = []
    for time in (time for scan in scans for time in scan.times):
        try:
            moment = datetime.fromisoformat(time)
            moments.append(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC))
        except (ValueError, OverflowError):
            continue
    return min(moments, default=None)
