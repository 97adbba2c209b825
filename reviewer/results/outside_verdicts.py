"""The study's verdicts beside someone else's, read from a table of theirs."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import pluralise, quoted
from reviewer.common.words import FALSE_WORDS, TRUE_WORDS, fold_title
from reviewer.estimators.agreement import cohens_kappa, raw_agreement
from reviewer.rulings.subjects import Subject
from reviewer.store.store import Row
from reviewer.tables.frames import read_text_frame
from reviewer.workspace import Workspace

NOT_HIT = "not_hit"
_HIT = (*TRUE_WORDS, "hit", "killed", "found", "detected", "caught")
_MISS = (*FALSE_WORDS, "miss", "survived", "not_found", "not_detected", "missed")
_FINER = ("no_effect", "short", "not_scoreable")
_VERDICTS = dict.fromkeys(_HIT, "hit") | dict.fromkeys(_MISS, "miss") | {name: name for name in _FINER}
# Counts and flags of ours that may hold only 0 and 1, and yet aren't verdicts.
_NOT_VERDICTS = {
    *("run_id", "defect_id", "population", "pairing", "replicate"),
    *("basis", "support", "control_support", "caveats"),
    *("call", "reason", "authors", "rulings", "notes"),
    *("dose", "blind", "expected_miss"),
}
_NAMED = 5


@dataclass
class ColumnComparison:
    """One column of theirs, under its keys in JSON.

    Unless it tells the kinds of non-hit apart, only hit or not is compared.
    """

    column: str
    compared: int
    agreed: int
    raw_agreement: float
    coefficient: str
    value: float | None
    interval: tuple[float, float] | None
    table: list[Row]
    differences: list[Row]


@dataclass
class Comparison:
    """`columns` has the closest first. `notes` says what was left out."""

    columns: list[ColumnComparison]
    notes: list[str]


def compare_with(workspace: Workspace, path: Path, column: str | None = None) -> Comparison:
    """Compare the verdicts with a table's. Without `column`, each that holds only verdicts is compared."""
    notices: list[str] = []
    frame = read_text_frame(path, notices, workspace.settings.encoding)
    cells: dict[str, list[str | None]] = frame.to_dict(as_series=False)
    titles = {fold_title(title): title for title in cells}
    if "runid" not in titles:
        raise ReviewerError(
            f"{path} has no run_id column to match its verdicts by. {suggestion('run_id', cells)}"
        )
    run_ids = cells[titles["runid"]]
    defect_ids = cells[titles["defectid"]] if "defectid" in titles else [None] * len(run_ids)
    ours = workspace.record.ruled().query("score_verdicts")
    matched, notes = _match(path, ours, list(zip(run_ids, defect_ids, strict=True)))
    if column is None:
        candidates = [title for title in cells if fold_title(title) not in map(fold_title, _NOT_VERDICTS)]
    elif chosen := (column if column in cells else titles.get(fold_title(column))):
        candidates = [chosen]
    else:
        raise ReviewerError(f"{path} has no column {quoted(column)}. {suggestion(column, cells)}")
    compared, faults = [], []
    for title in candidates:
        given = [(verdict, cell) for row, verdict in matched.items() if (cell := cells[title][row])]
        if fault := _fault(title, given):
            faults.append(fault)
        else:
            compared.append(_compare(workspace, title, given))
    if not compared:
        raise ReviewerError(
            f"{path} has no column of verdicts to compare. Write hit or miss, 1 or 0, or yes or no.",
            *faults[:_NAMED],
        )
    compared.sort(key=lambda result: -result.raw_agreement)
    return Comparison(compared, notices + notes + faults)


def _word(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.lower())


def _match(
    path: Path, ours: Sequence[Row], keys: Sequence[tuple[str | None, str | None]]
) -> tuple[dict[int, Row], list[str]]:
    """Our verdict for each of their rows that has one, and notes on what either side lacks."""
    known: dict[tuple[str | None, str | None], list[Row]] = defaultdict(list)
    for verdict in ours:
        known[verdict["run_id"], verdict["defect_id"]].append(verdict)
        known[verdict["run_id"], None].append(verdict)
    matched, seen, unknown = {}, set(), []
    for row, key in enumerate(keys):
        verdicts = known.get(key, [])
        if len(verdicts) > 1:
            raise ReviewerError(
                f"{path}: the run {quoted(key[0])} has several defects. Say which in a defect_id column."
            )
        if not verdicts:
            unknown.append(quoted("/".join(filter(None, key))))
        elif (name := _name(verdicts[0])) in seen:
            raise ReviewerError(f"{path} has two rows for {quoted(name)}. Keep one.")
        else:
            seen.add(name)
            matched[row] = verdicts[0]
    examples = ", ".join(unknown[:_NAMED]) + (", …" if len(unknown) > _NAMED else "")
    if not matched:
        raise ReviewerError(
            f"No row of {path} names a verdict of this study. It has: {examples or 'no rows'}."
        )
    notes = []
    if unknown:
        notes.append(f"Left out, with no verdict here: {pluralise(len(unknown), 'row')} ({examples}).")
    if absent := len(ours) - len(matched):
        notes.append(f"Left out, with no row in the file: {pluralise(absent, 'verdict')} of this study.")
    return matched, notes


def _name(verdict: Row) -> str:
    return str(Subject("verdict", verdict["run_id"], verdict["defect_id"]))


def _fault(title: str, given: Sequence[tuple[Row, str]]) -> str | None:
    for verdict, cell in given:
        if _word(cell) not in _VERDICTS:
            return (
                f"The column {quoted(title)} is not compared: "
                f"for the run {quoted(verdict['run_id'])} it has {quoted(cell)}, which is not a verdict."
            )
    return None if given else f"The column {quoted(title)} is not compared: it is empty."


def _compare(workspace: Workspace, title: str, given: Sequence[tuple[Row, str]]) -> ColumnComparison:
    pairs = [(verdict["verdict"], _VERDICTS[_word(cell)]) for verdict, cell in given]
    if not any(theirs in _FINER for _, theirs in pairs):
        pairs = [(_hit_or_not(ours), _hit_or_not(theirs)) for ours, theirs in pairs]
    shown = ("run_id", "defect_id", "population", "pairing", "verdict", "basis", "caveats", "call")
    differences = [
        {key: verdict[key] for key in shown} | {"theirs": cell}
        for (verdict, cell), (ours, theirs) in zip(given, pairs, strict=True)
        if ours != theirs
    ]
    analysis = workspace.settings.analysis
    kappa = cohens_kappa(pairs, analysis.bootstrap_seed, analysis.resamples)
    counts = sorted(Counter(pairs).items())
    table = [{"ours": ours, "theirs": theirs, "count": count} for (ours, theirs), count in counts]
    agreed = raw_agreement(pairs)
    return ColumnComparison(
        title, len(pairs), agreed, agreed / len(pairs), "cohens_kappa", *kappa, table, differences
    )


def _hit_or_not(verdict: str) -> str:
    return verdict if verdict == "hit" else NOT_HIT
