"""A published table of defects by detectors. Each detector's column becomes a run and a population.

A cell that says "found" is a finding. A matrix names no places, so a defect without a page expects its own
id as a type, and is found by that. Where the study gives a defect a page, the finding is put there.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.text import one_line, quoted
from reviewer.common.words import fold_title
from reviewer.runs.csv_files import write_table
from reviewer.runs.files import defects_in, read_defects
from reviewer.runs.tables import Cells, RunTables
from reviewer.runs.writer import NewRun, Saved, save_runs
from reviewer.scanners.scan import cell as cell_text
from reviewer.study.folder import SETTINGS_FILE, is_study, table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import read_settings
from reviewer.tables.formats.json_text import text_list
from reviewer.tables.frames import read_text_frame

_TYPE = "flagged"
_TOTALS = ("total", "totals", "sum", "grandtotal")
_AS_INIT_WROTE_IT = 'populations = "samples"  # or "detectors": different tools, not expected to agree'
_FOR_DETECTORS = 'populations = "detectors"  # or "samples": groups that are expected to agree'

# For each column, the cells that aren't empty, by their defect's id.
_Columns = dict[str, dict[str, str]]


class MatrixOptions(NamedTuple):
    """The words that mean found and possibly found, and the columns that describe the defects."""

    hit: Sequence[str]
    possible: Sequence[str] = ()
    keep: Sequence[str] = ()


class ImportedMatrix(NamedTuple):
    """`files` are those written beside the runs' own. `misses` counts the words read as not found."""

    runs: list[Saved]
    defects: int
    files: list[str]
    misses: Counter[str]
    notes: list[str]


def import_matrix(
    folder: Path, path: Path, options: MatrixOptions, arm: Cells, replace: bool = False
) -> ImportedMatrix:
    """Add each detector's column as a run, and the defects too if the study has none.

    `arm` may hold the `pairing` and the `replicate` of all the runs.
    """
    if not is_study(folder):
        raise ReviewerError(f"{folder} is not a study. Start one with `reviewer init`, or use -C.")
    settings = read_settings(folder)
    matrix = _Matrix(path, options, settings.encoding)
    defect_files = table_files(folder)["defects"]
    known = read_defects(folder, settings)
    defects = {defect["defect_id"]: defect for defect in known or matrix.defects()}
    matrix.check_against(defects)
    runs = [matrix.run(detector, defects, arm) for detector in matrix.detectors]
    files = []
    # In this order, importing again finishes what a kill left.
    if settings.analysis.populations != "detectors":
        note = f'These are different tools: set populations = "detectors" in {SETTINGS_FILE}.'
        if not known and _declare_detectors(folder):
            files.append(SETTINGS_FILE)
            note = f'{SETTINGS_FILE} now says populations = "detectors", as they are different tools.'
        matrix.notes.append(note)
    if not known:
        files.insert(0, "defects.csv" if defect_files in ([], ["defects.csv"]) else "defects/matrix.csv")
        write_table(safe_path(folder, files[0]), "defects", defects.values(), settings)
    saved = save_runs(folder, runs, replace)
    return ImportedMatrix(saved, len(matrix.ids), files, matrix.misses(), matrix.notes)


class _Matrix:
    def __init__(self, path: Path, options: MatrixOptions, encoding: str | None) -> None:
        self._name = one_line(path)
        self.notes: list[str] = []
        self._shared_pages: set[str] = set()
        self._certainty = _certainties(options)
        table: dict[str, list[str | None]] = read_text_frame(path, self.notes, encoding).to_dict(
            as_series=False
        )
        # A sheet may start with an empty column.
        table = dict(dropwhile(lambda column: not any(column[1]), table.items()))
        if len(table) < 2:
            raise ReviewerError(f"{self._name} needs a row for each defect, and a column for each detector.")
        names, *titles = table
        rows = self._defect_rows(table[names])
        self.ids = list(rows)
        columns = {t: {id: cell for id, row in rows.items() if (cell := table[t][row])} for t in titles}
        kept = [
            self._title(wanted, titles) for wanted in options.keep if fold_title(wanted) != fold_title(names)
        ]
        self._kept = {title: columns[title] for title in kept}
        self.detectors: _Columns = {}
        for title in titles:
            if title not in kept and columns[title]:
                self.detectors[title] = columns[title]
            elif title not in kept:
                self.notes.append(f"The column {quoted(title)} is empty, so it makes no run.")
        self._check_words(options)
        self._check_columns()

    def _defect_rows(self, names: Sequence[str | None]) -> dict[str, int]:
        """Return each defect's id with the position of its row."""
        rows: dict[str, int] = {}
        for row, name in enumerate(names):
            if not name:
                raise ReviewerError(f"{self._name}: row {row + 1:,} below the header has no defect's name.")
            # A semicolon parts the ids in a list of defects.
            defect_id = " ".join(unicodedata.normalize("NFC", cell_text(name)).replace(";", ",").split())
            if row == len(names) - 1 and fold_title(name) in _TOTALS:
                self.notes.append(f"The last row, {quoted(name)}, is left out as a row of totals.")
            elif defect_id in rows or defect_id == "*":
                raise ReviewerError(
                    f"{self._name}: {quoted(name)} must name one row. Give each its own name."
                )
            else:
                rows[defect_id] = row
        return rows

    def _title(self, wanted: str, titles: Sequence[str]) -> str:
        for title in titles:
            if fold_title(title) == fold_title(wanted):
                return title
        raise ReviewerError(f"{self._name} has no column {quoted(wanted)}. {suggestion(wanted, titles)}")

    def _check_words(self, options: MatrixOptions) -> None:
        """A mistyped word would turn hits into misses."""
        present = {cell.casefold() for cells in self.detectors.values() for cell in cells.values()}
        unused = [
            word for word in (*options.hit, *options.possible) if word.strip().casefold() not in present
        ]
        problems = [
            f"No detector's cell of {self._name} says {quoted(word)}. {suggestion(word, sorted(present))}"
            for word in unused
        ]
        if set(options.hit) <= set(unused):
            raise ReviewerError(*problems)
        self.notes += problems

    def _check_columns(self) -> None:
        """A column that describes the defects would otherwise be a detector that finds nothing."""
        words = {
            title: {cell.casefold() for cell in cells.values()} for title, cells in self.detectors.items()
        }
        columns_with = Counter(word for own in words.values() for word in own)
        for title, own in words.items():
            if any(word in self._certainty or columns_with[word] > 1 for word in own):
                continue
            problem = (
                f"The column {quoted(title)} has no word that another column has, and finds nothing. "
                f"If it describes the defects, add --keep {quoted(title)}."
            )
            if len(own) > 2:
                raise ReviewerError(problem)
            self.notes.append(problem)

    def misses(self) -> Counter[str]:
        cells = (cell for column in self.detectors.values() for cell in column.values())
        return Counter(cell for cell in cells if cell.casefold() not in self._certainty)

    def defects(self) -> list[Cells]:
        own_names = {fold_title(column.name): column.name for column in TABLES["defects"].columns[1:]}
        rows: list[Cells] = []
        for defect_id in self.ids:
            row = {"defect_id": defect_id}
            for title, cells in self._kept.items():
                if defect_id in cells:
                    row[own_names.get(fold_title(title), title)] = cells[defect_id]
            if "page" not in row and "expects" in row:
                row["expects in the matrix"] = row.pop("expects")
            rows.append({"expects": _TYPE if "page" in row else defect_id} | row)
        return rows

    def check_against(self, defects: Mapping[str, Cells]) -> None:
        """Raise unless a finding can name each of the matrix's defects and no other."""
        places = defaultdict(list)
        for defect_id in self.ids:
            if defect_id not in defects:
                raise ReviewerError(
                    f"{self._name} has the defect {quoted(defect_id)}, which the defects table lacks. "
                    f"{suggestion(defect_id, defects)}"
                )
            defect = defects[defect_id]
            if defect.get("page"):
                places[defect["page"]].append(defect.get("element"))
            elif defect.get("expects") != defect_id:
                raise ReviewerError(
                    f"The defect {quoted(defect_id)} has no page, so nothing can hit it. "
                    "Give it one, or put its own id in its `expects`."
                )
        self._shared_pages = {page for page, elements in places.items() if len(elements) > 1}
        for page in sorted(self._shared_pages):
            if None in places[page] or len(set(places[page])) < len(places[page]):
                raise ReviewerError(
                    f"Several defects are on the page {quoted(page)}, so a cell of {self._name} would count "
                    "for them all. Give each a page or an element of its own."
                )

    def run(self, detector: str, defects: Mapping[str, Cells], arm: Cells) -> NewRun:
        cells = self.detectors[detector]
        findings = [
            self._finding(defects[defect_id], cell)
            for defect_id, cell in cells.items()
            if cell.casefold() in self._certainty
        ]
        pages = dict.fromkeys(filter(None, (defects[defect_id].get("page") for defect_id in cells)))
        untested = [defect for id, defect in defects.items() if id not in cells]
        scanned: list[Cells] = [{"page": page, "ok": True} for page in pages]
        scanned += [
            {"page": "*", "type": one["defect_id"], "ok": False} for one in untested if not one.get("page")
        ]
        # An untested defect would be a miss on a scanned page, or with no list, so the run omits it.
        would_miss = any(one["page"] in pages or not pages for one in untested if one.get("page"))
        population = " ".join(detector.split())
        return NewRun(
            "-".join([population, *filter(None, arm.values())]),
            {**arm, "population": population, "defect_id": ";".join(cells) if would_miss else "*"},
            RunTables(findings=findings, scanned=scanned),
        )

    def _finding(self, defect: Cells, cell: str) -> Cells:
        """A matrix doesn't say what a tool pointed at, so name an element only where the page won't do."""
        element = None
        if defect.get("page") in self._shared_pages:
            # A defect's element may be a JSON list of its spellings.
            element = (text_list(defect["element"]) or [defect["element"]])[0]
        return {
            "type": (*defects_in(defect.get("expects")), _TYPE)[0],
            "page": defect.get("page"),
            "element": element,
            "summary": cell,
            "certainty": self._certainty[cell.casefold()],
        }


def _certainties(options: MatrixOptions) -> dict[str, str]:
    """Return the certainty of the finding that each word stands for."""
    if not options.hit:
        raise ReviewerError(
            "--matrix needs --hit WORD: what a cell says where the detector found the defect."
        )
    certainties = {word.strip().casefold(): "certain" for word in options.hit}
    for word in options.possible:
        if certainties.setdefault(word.strip().casefold(), "possible") != "possible":
            raise ReviewerError(f"{quoted(word)} is given to both --hit and --possible. Choose one.")
    return certainties


def _declare_detectors(folder: Path) -> bool:
    """Change the setting in a study that is as `init` left it and isn't frozen. Tell whether it was."""
    path = folder / SETTINGS_FILE
    if not path.is_file() or (folder / "freeze").exists():
        return False
    before = path.read_bytes()
    after = before.replace(_AS_INIT_WROTE_IT.encode(), _FOR_DETECTORS.encode())
    if after != before:
        write_atomically(path, after)
    return after != before
