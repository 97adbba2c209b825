"""The verdicts laid out by defect and population, with their basis and caveats."""

from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from reviewer.common import markdown
from reviewer.common.markdown import Markdown, escape
from reviewer.publish.report.choosing import Choice
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import paragraphs
from reviewer.results.survival import left_out, named
from reviewer.store.caveats import CAVEATS
from reviewer.store.store import Row

# Past this many rows, a defect's pairings share one.
_MOST_SINGLE_ROWS = 60
_MOST_ROWS = 300
_MOST_COLUMNS = 20
_MOST_WORDED_COLUMNS = 6
# For each outcome: its mark, its word, and what it means.
_OUTCOMES = {
    "element": ("●", "element", "a hit that names the broken element"),
    "page": ("○", "page", "a hit that names only its page"),
    "elsewhere": ("◇", "elsewhere", "no hit, but it raised an alarm that its controls don't"),
    "miss": ("·", "miss", "the detector looked, and reported nothing that counts"),
    "no_effect": ("∅", "no effect", "no session struggled, so there was nothing to find"),
    "short": ("×", "short", "the run failed, had too few sessions, or never met the defect"),
    "not_scoreable": ("–", "not scoreable", "no finding could have made it a hit"),
}
_NOTICED = ("element", "page", "elsewhere")
_MOVED = ("✗", "a reviewer's call changed it")


class Grid:
    """Verdicts in rows by defect and pairing, and in columns by population, the reference first."""

    def __init__(self, verdicts: Sequence[Row], columns: Sequence[str] = ()) -> None:
        cases = {(verdict["defect_id"], verdict["pairing"]) for verdict in verdicts}
        has_pairings = len({pairing for _, pairing in cases}) > 1
        self.is_pooled = has_pairings and len(cases) > _MOST_SINGLE_ROWS
        self.by_pairing = has_pairings and not self.is_pooled
        rows: dict[tuple[str, ...], dict[str, list[Row]]] = {}
        for verdict in verdicts:
            key = (verdict["defect_id"], named(verdict["pairing"]))[: 2 if self.by_pairing else 1]
            rows.setdefault(key, {}).setdefault(named(verdict["population"]), []).append(verdict)
        ordered = sorted(
            verdicts, key=lambda verdict: (not verdict["is_reference"], verdict["population_order"])
        )
        present = dict.fromkeys(named(verdict["population"]) for verdict in ordered)
        names = [name for name in dict.fromkeys([*columns, *present]) if name in present]
        self.columns = names[:_MOST_COLUMNS]
        self.rows = dict(list(rows.items())[:_MOST_ROWS])
        self.left_out = left_out({"row": len(rows) - _MOST_ROWS, "population": len(names) - _MOST_COLUMNS})
        self.shown = [one for row in self.rows.values() for name in self.columns for one in row.get(name, ())]
        used = {caveat for verdict in self.shown for caveat in verdict["shown_caveats"]}
        self.letters = dict(
            zip((caveat for caveat in CAVEATS if caveat in used), ascii_lowercase, strict=False)
        )

    def letters_of(self, verdicts: Iterable[Row]) -> str:
        return "".join(sorted({self.letters[name] for one in verdicts for name in one["shown_caveats"]}))


def _outcome(verdict: Row) -> str:
    outcome: str = verdict["outcome"] or verdict["verdict"]
    return "miss" if outcome == "missed" else outcome


def verdict_grid(sources: Sources, choice: Choice) -> str:
    """Write each defect's verdicts as a table, with a key to its marks and caveats."""
    ranking = sources.comparison.detectors if sources.compares_detectors else []
    grid = Grid(choice.among(sources.verdicts), [named(detector.population) for detector in ranking])
    if not grid.rows:
        return "There is no verdict to show."
    columns: dict[str, list[str]] = {"Defect": [key[0] for key in grid.rows]}
    # In these two cases, the default report has no other table of defects.
    descriptions = {defect["defect_id"]: defect["description"] or "" for defect in sources.store.defects()}
    if (ranking or sources.has_one_run_each) and any(descriptions[defect] for defect in columns["Defect"]):
        columns["Description"] = [descriptions[defect] for defect in columns["Defect"]]
    if grid.by_pairing:
        columns["Pairing"] = [key[1] for key in grid.rows]
    parts = _columns(grid, has_populations=len(sources.tallies.by_population) > 1)
    worded = len(parts) <= _MOST_WORDED_COLUMNS
    cells = [[_cell(grid, verdicts, worded) for verdicts in column] for _, column in parts]
    header = [*columns, *(title for title, _ in parts)]
    blocks = [markdown.table(header, zip(*columns.values(), *cells, strict=True)), _key(grid)]
    if any(len(verdicts) > 1 for _, column in parts for verdicts in column):
        runs = "runs in all pairings" if grid.is_pooled else "reruns"
        blocks.append(
            f"A count is of what was noticed in a defect's {runs}. A letter applies to at least one."
        )
    return paragraphs(*blocks, grid.left_out)


def _columns(grid: Grid, has_populations: bool) -> list[tuple[str, list[list[Row]]]]:
    """Give each column's title and cells. Where there is room, each rerun has a column of its own."""
    cells = {name: [row.get(name, []) for row in grid.rows.values()] for name in grid.columns}
    reruns = {name: max(map(len, column)) for name, column in cells.items()}
    is_split = not grid.is_pooled and sum(reruns.values()) <= _MOST_WORDED_COLUMNS
    columns = []
    for name, column in cells.items():
        if not is_split or reruns[name] == 1:
            columns.append((name if has_populations else "Verdict", column))
            continue
        for turn in range(reruns[name]):
            title = f"{name}, run {turn + 1}" if has_populations else f"Run {turn + 1}"
            columns.append((title, [verdicts[turn : turn + 1] for verdicts in column]))
    return columns


def _cell(grid: Grid, verdicts: list[Row], worded: bool) -> Markdown:
    if len(verdicts) == 1:
        mark, word, _ = _OUTCOMES[_outcome(verdicts[0])]
        text = f"{mark} {word}" if worded else mark
    else:
        text = _counted(verdicts)
    if letters := grid.letters_of(verdicts):
        text += f"<sup>{letters}</sup>"
    if any(map(_is_moved, verdicts)):
        text += f" {_MOVED[0]}"
    return Markdown(text)


def _counted(verdicts: list[Row]) -> str:
    """Write several verdicts as counts, such as "● 3 ○ 1 of 5, × 2"."""
    counts = Counter(map(_outcome, verdicts))
    marks = {outcome: f"{mark} {counts[outcome]:,}" for outcome, (mark, _, _) in _OUTCOMES.items()}
    parts = [
        marks[outcome] for outcome in _OUTCOMES if counts[outcome] and outcome in ("short", "not_scoreable")
    ]
    if tries := sum(verdict["outcome"] is not None for verdict in verdicts):
        noticed = " ".join(marks[outcome] for outcome in _NOTICED if counts[outcome])
        parts.insert(0, f"{noticed or '· 0'} of {tries:,}")
    return ", ".join(parts)


def _is_moved(verdict: Row) -> bool:
    return bool(verdict["outcome_as_ruled"] != verdict["outcome"])


def _key(grid: Grid) -> str:
    used = set(map(_outcome, grid.shown))
    key = [
        f"{mark} **{word}**: {meaning}" for name, (mark, word, meaning) in _OUTCOMES.items() if name in used
    ]
    if any(map(_is_moved, grid.shown)):
        key.append(" ".join(_MOVED))
    key += [f"<sup>{letter}</sup> {escape(CAVEATS[caveat])}" for caveat, letter in grid.letters.items()]
    return markdown.bullets(map(Markdown, key))
