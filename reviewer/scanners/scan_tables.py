"""Turns scanners' reports into a run's tables, in the same way for `import` and for the harness."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from reviewer.common.fingerprints import fingerprint_of
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.common.times import parse_iso
from reviewer.redaction import Kept, redact
from reviewer.runs.tables import RunTables
from reviewer.scanners.cases import FAILED, Case
from reviewer.scanners.scan import Look, Reported, Scan, cell

_Cells = dict[str, Any]
_LISTED = 3
_UNKNOWN_PAGE = "(unknown)"
_EVERY_OTHER_PAGE = "*"


class OutputOptions(NamedTuple):
    """How to read the output. Those up to `goal_page` mean what their flags mean to `reviewer import`."""

    categories: tuple[str, ...] = ()
    page: str = ""
    roots: tuple[str, ...] = ()
    needs_review: bool = False
    accept_failed: bool = False
    screenshots: bool = False
    goal_page: str | None = None
    # Takes out of a row what differs only because of where the detector ran.
    rewrite: Callable[[_Cells], _Cells] = dict
    # What goes before a path that one of the `roots` has made relative.
    page_start: str = ""
    # Where else to look for the traces that a test report names, such as the folder in which it ran.
    trace_folders: tuple[Path, ...] = ()
    # What the study needs the redactor to leave alone.
    kept: Kept = Kept()

    def rewritten(self, text: str) -> str:
        return str(self.rewrite({"text": text})["text"])


class ReportCounts(NamedTuple):
    """What was taken from one file, and what was left, by the reason."""

    file: str
    format: str
    findings: int
    possible: int
    left: Counter[str]


@dataclass
class Output:
    """`run` has columns for the run's row. `failure` says why this is no whole run, if it isn't."""

    tables: RunTables
    run: _Cells = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    failure: str = ""
    reports: list[ReportCounts] = field(default_factory=list)
    tests: Sequence[Case] = ()
    # Whether all there was is bare `[]` files, which are taken as clean scans of `page`.
    is_blank: bool = False
    # For traces: the sessions of each format, and how many other files the folders held.
    formats: Counter[str] = field(default_factory=Counter)
    passed_over: int = 0

    @property
    def is_red(self) -> bool:
        """Whether a test failed, which accounts for a runner's exit status."""
        return any(row["outcome"] == FAILED for row in self.tables.tested)


def scan_tables(scans: Sequence[Scan], options: OutputOptions, tests: Sequence[Case] = ()) -> Output:
    """Make one run's findings, without ids, and its lists of what was scanned and tested."""
    roots = _Roots(options.roots, options.page_start)

    def placed(row: _Cells, page_of: Callable[[str], str]) -> _Cells:
        return options.rewrite(roots.applied(row | {"page": page_of(row["page"])}))

    findings, looks, reports = [], [], []
    notes: list[str] = []
    for scan in scans:
        taken, counts = _taken(scan, options.needs_review)
        reports.append(counts)
        page_of = _page_naming(scan, cell(options.page), taken, notes)
        for finding in taken:
            further = [
                placed({"page": p, "element": e}, page_of) for p, e in json.loads(finding.also_at or "[]")
            ]
            row = placed(finding._asdict() | {"also_at": ""}, page_of)
            row["also_at"] = [[place["page"], place["element"]] for place in further]
            findings.append(row | {"fingerprint": finding.fingerprint or fingerprint_of(row)})
        looks += [look._replace(page=page_of(look.page)) for look in _looks(scan, options.accept_failed)]
        notes += scan.reading_notices
        notes += _first_few([f"{scan.name}: {one_line(note, 300)}" for note in dict.fromkeys(scan.notes)])
    is_complete = all(scan.lists_every_page for scan in scans) and all(look.page for look in looks)
    scanned = []
    if is_complete or not all(look.ok for look in looks):
        known = [look._replace(page=look.page or _UNKNOWN_PAGE) for look in looks if look.page or not look.ok]
        scanned = [options.rewrite(roots.applied(look._asdict())) for look in sorted(known)]
    if scanned and _only_named_files_broke(scans, options):
        scanned.append(Look(_EVERY_OTHER_PAGE)._asdict())
    elif scanned and not is_complete:
        notes.append("Part of the scan broke, and no list says what was scanned: no defect can be a miss.")
    if options.roots and not roots.were_used and (findings or scanned):
        notes.append(f"No page is under --root {quoted(options.roots[0])}, so it changed nothing.")
    tested = [{"test": test.name, "outcome": test.outcome, "seconds": test.seconds} for test in tests]
    tables = RunTables(findings=findings, scanned=scanned, tested=tested)
    failure = redact(options.rewritten(_failure(scans, options)))
    return Output(tables, _facts(scans), list(map(options.rewritten, notes)), failure, reports, tests)


def _only_named_files_broke(scans: Sequence[Scan], options: OutputOptions) -> bool:
    """Tell whether no report lists its pages, and each that broke somewhere says just where.

    The other files were then checked as much as if nothing had broken. To call them all short would drop
    the misses and keep the hits.
    """
    return all(
        not scan.lists_every_page
        and all(look.page not in ("", _UNKNOWN_PAGE) for look in _looks(scan, options.accept_failed))
        for scan in scans
    )


def _taken(scan: Scan, needs_review: bool) -> tuple[list[Reported], ReportCounts]:
    undecided = scan.undecided if needs_review else []
    taken = scan.findings + [finding for _, finding in undecided]
    possible = sum(finding.certainty == "possible" for finding in taken)
    left = scan.left - Counter(reason for reason, _ in undecided)
    return taken, ReportCounts(scan.name, scan.format, len(taken), possible, left)


def _looks(scan: Scan, accept_failed: bool) -> list[Look]:
    if accept_failed and scan.errors:
        return [*scan.looks, Look(_UNKNOWN_PAGE, ok=False)]
    # A bare list of results is about one page, which only --page can name.
    if scan.lists_every_page and not scan.breakdowns and all(look.type for look in scan.looks):
        return [Look(""), *scan.looks]
    return scan.looks


def _page_naming(scan: Scan, page: str, taken: list[Reported], notes: list[str]) -> Callable[[str], str]:
    """--page names the page of a report on one page. In others it only fills gaps."""
    if scan.is_of_tests:
        return lambda own: own or page
    has_several = len(scan.pages - {""}) > 1
    if page and has_several:
        notes.append(f"{scan.name} names several pages, which are kept in spite of --page.")
    unplaced = sum(not finding.page for finding in taken)
    if unplaced and not page:
        notes.append(
            f"{scan.name} gives no page for {pluralise(unplaced, 'finding')}, and a hit needs one. "
            "Name it with --page PAGE, and --replace if the run is saved."
        )
    if has_several:
        return lambda own: own or page
    return lambda own: page or own


def _failure(scans: Sequence[Scan], options: OutputOptions) -> str:
    """Say why the scans can't count as a whole run, or nothing."""
    reasons = []
    for scan in scans:
        reasons += scan.breakdowns
        if not (options.accept_failed and scan.findings):
            reasons += scan.errors + scan.unexplained_failures
    if not reasons and all(scan.lists_every_page and _loaded_nothing(scan) for scan in scans) and scans:
        reasons.append("no page loaded")
    return "; ".join(_first_few([one_line(reason, 300) for reason in reasons]))


def _loaded_nothing(scan: Scan) -> bool:
    pages = [look for look in scan.looks if not look.type]
    return bool(pages) and not any(look.ok for look in pages)


def _first_few(sentences: list[str]) -> list[str]:
    if len(sentences) <= _LISTED:
        return sentences
    return [*sentences[:_LISTED], f"and {len(sentences) - _LISTED:,} more"]


def _facts(scans: Sequence[Scan]) -> _Cells:
    moments = filter(None, (parse_iso(time) for scan in scans for time in scan.times))
    detectors = sorted({detector for scan in scans for detector in scan.detectors})
    facts = {"started_at": min(moments, default=None), "detector_version": cell("; ".join(detectors))}
    return {column: fact for column, fact in facts.items() if fact}


class _Roots:
    """Takes the folders in which the scans ran out of their pages and messages."""

    def __init__(self, roots: Sequence[str], page_start: str) -> None:
        self.were_used = False
        self._page_start = page_start
        spellings = sorted({path for root in roots for path in _spellings(root)}, key=len, reverse=True)
        either = "|".join(re.escape(path).replace("/", r"[/\\]") for path in spellings) or "(?!)"
        self._root = re.compile(rf"(?<![\w./\\:-])(?:file:(?://localhost|//)?)?(?:{either})", re.IGNORECASE)

    def applied(self, row: _Cells) -> _Cells:
        changes = {}
        if under_root := self._root.match(row["page"]):
            self.were_used = True
            rest = row["page"][under_root.end() :].replace("\\", "/")
            changes["page"] = self._page_start + (unquote(rest) if row["page"].startswith("file:") else rest)
        if row.get("summary") and under_root:
            changes["summary"] = self._root.sub("", row["summary"])
        return row | changes


def _spellings(root: str) -> set[str]:
    """A folder may be on another machine, or be named from the current one."""
    as_typed = unquote(root.removeprefix("file:")) if root.startswith("file:") else root
    paths = {
        as_typed.replace("\\", "/"),
        Path(as_typed).absolute().as_posix(),
        Path(as_typed).resolve().as_posix(),
    }
    folders = {path.rstrip("/") + "/" for path in paths} - {"./"}
    # In a file's address, a drive's letter follows a slash.
    folders |= {"/" + folder for folder in folders if PureWindowsPath(folder).drive}
    return {spelling for folder in folders for spelling in (folder, quote(folder, "/:"), quote(folder))}
