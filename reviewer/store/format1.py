"""All that is known of format 1: the studies, seals and manifests that the first two releases stored.

Format 1 reserved no names. A study in it may use, for something else, the name of a column, a table or a
file form that came after the first release. So where strict reading fails on such a name, the loader here
decides whether the content is the user's own, or is ours and has a mistake.

Nothing here changes when the schema grows: any name that isn't listed came later.
"""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from operator import itemgetter
from typing import NamedTuple

from reviewer.common.words import FALSE_WORDS, TRUE_WORDS
from reviewer.store.checks import faults_between
from reviewer.store.loader import Loader
from reviewer.study.folder import is_run_file
from reviewer.study.schema import TABLES, Column, Table
from reviewer.study.settings import Settings
from reviewer.tables.cell_notices import cell_name
from reviewer.tables.cells import Bad, has_rule, plain_values
from reviewer.tables.column_matching import Naming, Positions
from reviewer.tables.formats import read_batches
from reviewer.tables.header import distinct_titles
from reviewer.tables.problems import Problems
from reviewer.tables.read_python import staged
from reviewer.tables.source import BLANKS, Header, Source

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


def was_unknown_to_first_freeze(file: str) -> bool:
    return file == "walk.toml" or _is_later_form(file)


def depends_on_other_tables(settings: Settings, files: Sequence[str]) -> bool:
    """Tell whether a table must be read again at any change, to see which of its files are left out."""
    return settings.format == 1 and any(map(_is_later_form, files))


def _is_later_form(file: str) -> bool:
    return file.lower().removesuffix(".gz").endswith(".ndjson")


class _Naming(Naming):
    """`users_own` has, by file, the later columns that it uses for something else."""

    def __init__(self, table: Table, theirs: Mapping[str, str]) -> None:
        super().__init__(table, theirs)
        self.users_own: dict[str, list[str]] = {}
        self.may_be_own: set[str] = set()
        if first := _FIRST_COLUMNS.get(table.name):
            self.may_be_own = {column.name for column in table.columns} - {*first.split(), *theirs}

    def positions(self, file: str, header: Header) -> Positions:
        """A column that neither release knew is in `extra` too, where an assertion may look for it."""
        users_own = self.users_own.get(file, ())
        matches = {name: at for name, at in self.matches(header.titles).items() if name not in users_own}
        own, extra = self._positions(file, header, matches)
        if not is_run_file(file):
            titles = distinct_titles(header.titles)
            unknown_to_both = self.may_be_own - set(SEAL_COVERS[2].get(self.table.name, "").split())
            extra |= {titles[at]: at for name, at in own.items() if name in unknown_to_both}
        return Positions(own, dict(sorted(extra.items(), key=itemgetter(1))))

    def advice(self, name: str) -> str:
        if name not in self.may_be_own:
            return ""
        return f'If the column is your own, put {name} = "" under [columns.{self.table.name}] in study.toml.'


class _Cells(NamedTuple):
    """What a file has under one of our names: the values that were read, and each bad text's fault."""

    column: Column
    values: set[str]
    misfits: dict[str, str]
    is_repeated: bool

    @property
    def telling_values(self) -> set[str]:
        """The values that say more than an empty cell would."""
        return self.values - {"", str(self.column.default).lower()}

    @property
    def has_typo(self) -> bool:
        """Whether a cell is one slip away from a word that its column takes, as `flase` is."""
        words = (*TRUE_WORDS, *FALSE_WORDS) if self.column.kind == "flag" else self.column.choices
        return any(
            len(word) > 3 and abs(len(word) - len(text)) < 2
            for text in self.misfits
            if len(text) < 12
            for word in get_close_matches(text.lower(), words, cutoff=0.75)
        )

    @property
    def are_users_own(self) -> bool:
        """Whether a later column is the user's own in this file, and not ours with a bad cell."""
        if self.is_repeated:
            return True
        if not self.misfits or self.has_typo:
            return False
        return not (self.column.name in _DECIDING and self.telling_values)


def _is_unrelated(file: str, found: Collection[_Cells]) -> bool:
    """Tell whether a later file that has a problem holds something else. `found` has our columns in it."""
    if any(cells.has_typo for cells in found):
        return False
    if _is_later_form(file) or not found:
        return True
    return any(len(cells.misfits) > len(cells.telling_values) for cells in found)


class Format1Loader(Loader):
    """Keeps a column as the user's own, or leaves a file out, where it plainly isn't ours."""

    naming_class = _Naming
    is_strict = False
    _naming: _Naming
    _needs_every_file = False

    def create(self, files: Sequence[str], is_whole: bool = True) -> None:
        # No study opened without a file in an earlier form for each required table.
        self._needs_every_file = self.table.required and is_whole and all(map(_is_later_form, files))
        super().create(files, is_whole)

    def _was_ignored(self, source: Source) -> bool:
        """Tell whether the first release ignored a file, which may therefore hold something else."""
        is_later = self.table.name not in FIRST_TABLES or _is_later_form(source.name)
        return is_later and not self._needs_every_file

    def _load_all(self, sources: list[Source]) -> None:
        on_trial = [source for source in sources if _is_later_form(source.name) and self._was_ignored(source)]
        super()._load_all(sources[: len(sources) - len(on_trial)])
        if on_trial:
            self._raw.make_room()
            self._load_on_trial(on_trial)

    def _load_on_trial(self, sources: list[Source]) -> None:
        """Keep the rows of those files whose keys and ids fit the rows that are already loaded."""
        [(earlier_rows,)] = self._connection.execute(f"SELECT count(*) FROM raw_{self.table.name}").fetchall()
        earlier_notices, earlier_sources = len(self.problems.notices), list(self._sources)
        self._connection.begin()
        self._stage(sources)
        faults = [fault for fault in self._faults(self._loaded_tables()) if fault.row >= earlier_rows]
        if not faults:
            self._connection.commit()
            return
        self._connection.rollback()
        del self.problems.notices[earlier_notices:]
        self._sources = earlier_sources
        if len(sources) == 1:
            self._leave_out(sources[0], faults[0].problem)
        else:
            self._load_on_trial(sources[: len(sources) // 2])
            self._load_on_trial(sources[len(sources) // 2 :])

    def _loaded_tables(self) -> set[str]:
        return {name.removeprefix("raw_") for (name,) in self._connection.execute("SHOW TABLES").fetchall()}

    def _stage(self, sources: list[Source]) -> None:
        """If the files have a problem, read them again without what is the user's own."""
        with staged(self._naming, sources, found := Problems(), self._announce) as insert:
            if not found:
                self._connection.execute(insert)
                self.problems.notices += found.notices
                return
        super()._stage([source for source in sources if self._sift(source)])

    def _sift(self, source: Source) -> bool:
        """Set a file's own columns apart, and tell whether the rest of it is to be read."""
        found = self._cells_in(source)
        names = [name for name in found if name in self._naming.may_be_own and found[name].are_users_own]
        self._naming.users_own[source.name] = names
        users_own = {name: found.pop(name) for name in names}
        if self._was_ignored(source) and _is_unrelated(source.name, found.values()):
            with staged(self._naming, [source], problems := Problems(), self._announce):
                if problems:
                    self._leave_out(source, problems.messages()[0])
                    return False
        for name, cells in users_own.items():
            cause = f"{source.name} has several columns named {name}."
            if not cells.is_repeated:
                cause = min(cells.misfits.values())
            notice = (
                f"{cause} So in this file {name} is kept as your own column, and plays no part in scoring."
            )
            kind = f"with a {name} column of your own"
            self.problems.notices.add(kind, source.name, f"{notice} {self._naming.advice(name)}")
        return True

    def _cells_in(self, source: Source) -> dict[str, _Cells]:
        """Gather what a whole file has under each of our names. It is empty if the file is no such table."""
        found: dict[str, _Cells] = {}
        with (ignored := Problems()).gathering():
            for header, places, rows in read_batches(source, self._naming.recognise, ignored):
                matches = self._naming.matches(header.titles) if self._naming.recognise(header.titles) else {}
                for column in (column for column in self.table.columns if column.name in matches):
                    index, *others = matches[column.name]
                    cells = found.setdefault(column.name, _Cells(column, set(), {}, bool(others)))
                    if not has_rule(self.table, column):
                        continue
                    texts = {row[index].strip(BLANKS): place for row, place in zip(rows, places, strict=True)}
                    for text, value in plain_values(self.table, column, texts).items():
                        if isinstance(value, Bad):
                            cells.misfits[text] = f"{cell_name(source, texts[text], index)}: {value}"
                        else:
                            cells.values.add(value)
        return found

    def _leave_out(self, source: Source, problem: str) -> None:
        self._sources.remove(source)
        notices, kind = self.problems.notices, f"left out of the {self.table.name} table"
        notices[:] = [notice for notice in notices if notice.file != source.name]
        mend = "Mend it, or rename it if it holds something else."
        notices.add(
            kind,
            source.name,
            f"{source.name} is {kind}, with all of its rows. {mend} Its first problem: {problem}",
        )

    def check(self, whole: Collection[str] = ()) -> None:
        if self.table.name == "sessions" and self._sources and all(map(self._was_ignored, self._sources)):
            self._leave_out_if_partial()
        # A later table may have rows of runs that the study lacks.
        super().check(whole if self.table.name in FIRST_TABLES else ())

    def _leave_out_if_partial(self) -> None:
        """Empty the sessions table, if it lacks sessions that the other tables name.

        Without a sessions table any session id will do, so those rows were right while it was ignored.
        """
        for name in ("evidence", "events"):
            if name in self._loaded_tables() and (
                faults := faults_between(self._connection, TABLES[name], ["sessions"])
            ):
                self._connection.execute("DELETE FROM raw_sessions")
                for source in list(self._sources):
                    self._leave_out(source, f"in {name}, {faults[0].problem}".rstrip())
