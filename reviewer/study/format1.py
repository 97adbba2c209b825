"""All that is known of format 1: the studies, seals and manifests that the first two releases stored.

Format 1 reserved no names. A study in it may use, for something else, the name of a column, a table or a
file form that came after the first release. So where strict reading fails on such a name, the rules here
say whether the content is the user's own, or is ours and has a mistake.

Nothing here changes when the schema grows: any name that isn't listed came later.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reviewer.common.words import FALSE_WORDS, TRUE_WORDS
from reviewer.study.schema import Column, Table

_FIRST_COLUMNS = {
    "defects": "defect_id page element expects dose description blind expected_miss patch",
    "runs": "run_id defect_id population pairing replicate target started_at cost detector_version status",
    "plan": "defect_id population pairing replicate sessions",
    "findings": "run_id finding_id type page element summary affected",
    "sessions": "run_id session_id persona archetype usable struggled outcome",
    "evidence": "run_id finding_id session_id page element",
    "events": "run_id session_id seq time action page element state valid",
}
FIRST_TABLES = _FIRST_COLUMNS.keys()
# What the seals of each earlier format cover. Manifests that don't say hash what format 2 covers.
SEAL_COVERS = {
    1: {
        "runs": "defect_id population pairing replicate status",
        "findings": "type page element summary affected",
        "evidence": "session_id page element",
    },
    2: {
        "runs": "defect_id population pairing replicate target detector_version status",
        "findings": "type page element summary affected certainty fingerprint spellings also_at",
        "sessions": "session_id persona archetype usable struggled outcome goal_page",
        "evidence": "session_id page element seq",
        "events": "seq time action page element state valid to_page changed page_error http_status"
        " agent_note screenshot spellings",
        "scanned": "page type ok",
    },
}
# Those seals took these columns with any line breaks as they are, and their hashes depend on that.
SEALED_VERBATIM = (
    *("defect_id", "population", "pairing", "replicate", "target", "detector_version", "type", "page"),
    *("session_id", "persona", "archetype", "goal_page", "time", "action", "to_page", "screenshot"),
)
# Reading one of these as the user's own would move verdicts.
_DECIDING = ("certainty", "spellings", "also_at", "exposed")
_WRITTEN_BY_US = re.compile(r"[a-z]+/[a-z0-9_-]+-[0-9a-f]{10}(\.detected)?\.csv")


class Cells(NamedTuple):
    """What a file has under one of our names: the values that were read, and each bad text's fault."""

    column: Column
    values: set[str]
    misfits: dict[str, str]
    is_repeated: bool = False

    @property
    def telling_values(self) -> set[str]:
        """The values that say more than an empty cell would."""
        return self.values - {"", str(self.column.default).lower()}


def is_later_table(table: str) -> bool:
    return table not in _FIRST_COLUMNS


def is_later_form(file: str) -> bool:
    return file.lower().removesuffix(".gz").endswith(".ndjson")


def was_unknown_to_first_freeze(file: str) -> bool:
    return file == "walk.toml" or is_later_form(file)


def doubtful_files(table: Table, files: Sequence[str], is_whole: bool) -> set[str]:
    """Name the files that the first release ignored. `is_whole` says that the table has no others."""
    doubtful = {file for file in files if is_later_table(table.name) or is_later_form(file)}
    # No study opened without a file in another form for each required table.
    return set() if table.required and is_whole and len(doubtful) == len(files) else doubtful


def later_columns(table: Table) -> set[str]:
    """Name the columns that joined a table of the first release."""
    if is_later_table(table.name):
        return set()
    return {column.name for column in table.columns} - set(_FIRST_COLUMNS[table.name].split())


def stays_in_extra(table: str, column: str, file: str) -> bool:
    """Tell whether both releases showed a column as the user's own. Assertions may look for it there."""
    known = f"{_FIRST_COLUMNS[table]} {SEAL_COVERS[2].get(table, '')}".split()
    return column not in known and not is_written_by_us(file)


def is_written_by_us(file: str) -> bool:
    return _WRITTEN_BY_US.fullmatch(file) is not None


def is_own_column(cells: Cells) -> bool:
    """Tell whether a later column is the user's own in a file, and not ours with a bad cell."""
    if cells.is_repeated:
        return True
    if not cells.misfits or _has_typo(cells):
        return False
    return not (cells.column.name in _DECIDING and cells.telling_values)


def is_unrelated_file(file: str, found: Mapping[str, Cells]) -> bool:
    """Tell whether a later file that has a problem holds something else. `found` has our columns in it."""
    if any(map(_has_typo, found.values())):
        return False
    if is_later_form(file) or not found:
        return True
    return any(len(cells.misfits) > len(cells.telling_values) for cells in found.values())


def _has_typo(cells: Cells) -> bool:
    """Tell whether a cell is one slip away from a word that its column takes, as `flase` is."""
    from difflib import get_close_matches

    words = (*TRUE_WORDS, *FALSE_WORDS) if cells.column.kind == "flag" else cells.column.choices
    return any(
        len(word) > 3 and abs(len(word) - len(text)) < 2
        for text in cells.misfits
        if len(text) < 12
        for word in get_close_matches(text.lower(), words, cutoff=0.75)
    )


def how_to_keep(table: str, column: str) -> str:
    return f'If the column is your own, put {column} = "" under [columns.{table}] in study.toml.'


def own_column_notice(table: str, file: str, cells: Cells) -> str:
    name = cells.column.name
    cause = f"{file} has several columns named {name}." if cells.is_repeated else min(cells.misfits.values())
    return (
        f"{cause} So in this file {name} is kept as your own column, and plays no part in scoring."
        f" {how_to_keep(table, name)}"
    )


def left_out_notice(table: str, file: str, problem: str) -> str:
    return (
        f"{file} is left out of the {table} table, with all of its rows. Mend it, or rename it if it holds"
        f" something else. Its first problem: {problem}"
    )
