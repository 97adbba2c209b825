"""The values that a manifest is made of. Each is declared as its JSON has it, and msgspec checks that."""

import re
from functools import cached_property
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from reviewer.common.text import quoted
from reviewer.common.times import parse_iso, utc_day
from reviewer.freeze.documents import canonical_hash

_Sha256 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
_UNPORTABLE = re.compile(r"^(/|[a-z]:|$)|[\\\x00-\x1f\ud800-\udfff]|(^|/)\.git(/|$)", re.IGNORECASE)


class Item(Struct, frozen=True):
    path: str
    sha256: _Sha256


class Change(Struct, frozen=True, rename={"before": "from", "after": "to"}):
    """A change to an item. `before` is None for one that was added, and `after` for one that went."""

    path: str
    before: _Sha256 | None = None
    after: _Sha256 | None = None


class Folder(Struct):
    path: str


class HeldRuling(Struct):
    id: str
    sha256: _Sha256
    file: str | None = None


class HeldSeal(Struct):
    """A seal's file, as an amendment or a stamp vouches for it."""

    path: str
    sha256: _Sha256
    run_id: str
    is_control: bool


class SupersededSeal(Struct):
    """A seal that no longer stands. `by` is the one in its place, unless the run is gone or has failed."""

    path: str
    run_id: str
    difference: str = ""
    by: str | None = None


class RunState(Struct, omit_defaults=True):
    """The hash of a run's content, None if it went, and its defects under each verdict ("hit element")."""

    run_id: str
    sha256: _Sha256 | None
    verdicts: dict[str, list[str]] | None = None


class RecordedRuns(Struct):
    """What happened to the results since the link before, and how many existing verdicts that moved."""

    added: tuple[str, ...] = ()
    edited: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    verdicts_moved: int | None = None


class EarlierForm(Struct):
    """An amendment as another chain had it, before it was rejoined."""

    hash: _Sha256
    number: int
    on: str


class Link(Struct, kw_only=True):
    """What the freeze and each amendment record. None stands for what an earlier release didn't."""

    folders: tuple[Folder, ...] = ()
    # The hash of each results table.
    results: dict[str, str] | None = None
    # The runs whose state differs from the link before, and the columns that their hashes cover.
    run_states: tuple[RunState, ...] | None = None
    covers: dict[str, str] | None = None


class FreezeCommit(Link):
    hash: Annotated[str, Meta(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})\Z")]
    committed: str
    had_findings: bool | None = None
    # Where the study was in the repository.
    study: str | None = None

    def __post_init__(self) -> None:
        self.committed = _day(self.committed)


class Amendment(Link, dict=True):
    number: int
    date: str
    why: str
    file: str
    sha256: _Sha256
    previous: str
    changes: tuple[Change, ...]
    rulings: tuple[HeldRuling, ...]
    seals: tuple[HeldSeal, ...] = ()
    superseded: tuple[SupersededSeal, ...] = ()
    runs: RecordedRuns = field(default_factory=RecordedRuns, name="run_changes")
    rejoined: tuple[EarlierForm, ...] = ()
    # Its JSON with every key, known or not, since that is what the chain hashes.
    entry: dict[str, Any] = {}

    def __post_init__(self) -> None:
        self.date = _day(self.date)

    @property
    def ruling_ids(self) -> list[str]:
        return [ruling.id for ruling in self.rulings]

    @property
    def altered_runs(self) -> list[str]:
        """The runs that it records as edited or removed, or whose seals it supersedes."""
        resealed = [seal.run_id for seal in self.superseded]
        return list(dict.fromkeys([*self.runs.edited, *self.runs.removed, *resealed]))

    @cached_property
    def hash(self) -> str:
        return canonical_hash(self.entry)


def is_portable(path: str) -> bool:
    """Tell whether a path is relative, means the same on every system, and stays out of git's own files."""
    return not _UNPORTABLE.search(path)


def _day(text: str) -> str:
    moment = parse_iso(text)
    if moment is None:
        raise ValueError(f"{quoted(text)} is not an ISO 8601 date")
    return utc_day(moment)
