"""The values that a manifest is made of, and how each is read from its JSON."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from reviewer.common.shape import Node
from reviewer.common.text import quoted
from reviewer.common.times import parse_iso, utc_day
from reviewer.freeze.canonical import canonical_hash
from reviewer.freeze.documents import refusal, required_items

_SHA256 = re.compile("[0-9a-f]{64}")
_UNPORTABLE = re.compile(r"^(/|[a-z]:|$)|[\\\x00-\x1f\ud800-\udfff]|(^|/)\.git(/|$)", re.IGNORECASE)


class Item(NamedTuple):
    path: str
    sha256: str


class Change(NamedTuple):
    """A change to an item. `before` is None for one that was added, and `after` for one that went."""

    path: str
    before: str | None
    after: str | None


class HeldRuling(NamedTuple):
    id: str
    sha256: str
    file: str | None


class HeldSeal(NamedTuple):
    """A seal's file, as an amendment or a stamp vouches for it."""

    path: str
    sha256: str
    run_id: str
    is_control: bool


class SupersededSeal(NamedTuple):
    """A seal that no longer stands. `by` is the one in its place, unless the run is gone or has failed."""

    path: str
    run_id: str
    difference: str
    by: str | None


class RunState(NamedTuple):
    """The hash of a run's content, and its defects under each verdict, such as "hit element"."""

    sha256: str
    verdicts: dict[str, list[str]] | None


@dataclass(frozen=True)
class Amendment:
    number: int
    date: str
    why: str
    file: str
    sha256: str
    previous: str
    changes: tuple[Change, ...]
    rulings: tuple[HeldRuling, ...]
    folders: tuple[str, ...]
    seals: tuple[HeldSeal, ...]
    superseded: tuple[SupersededSeal, ...]
    # What happened to the results since the link before it, and how many existing verdicts that moved.
    added_runs: tuple[str, ...]
    edited_runs: tuple[str, ...]
    removed_runs: tuple[str, ...]
    verdicts_moved: int | None
    # The runs whose state differs from the link before it, with None for one that went.
    run_states: dict[str, RunState | None] | None
    # Each results table's hash at the time; None if the entry doesn't say.
    results: dict[str, Any] | None
    # The hashes that it had in other chains, before it was rejoined.
    earlier_hashes: tuple[str, ...]
    entry: dict[str, Any] = field(repr=False)

    @property
    def ruling_ids(self) -> list[str]:
        return [ruling.id for ruling in self.rulings]

    @property
    def altered_runs(self) -> list[str]:
        """The runs that it records as edited or removed, or whose seals it supersedes."""
        resealed = [seal.run_id for seal in self.superseded]
        return list(dict.fromkeys([*self.edited_runs, *self.removed_runs, *resealed]))

    @cached_property
    def hash(self) -> str:
        return canonical_hash(self.entry)


def is_portable(path: str) -> bool:
    """Tell whether a path is relative, means the same on every system, and stays out of git's own files."""
    return not _UNPORTABLE.search(path)


def amendment_in(node: Node, depth: int | None) -> Amendment:
    """Read an amendment's entry. `depth` is how many folders up a path may go."""
    runs = node["run_changes"]
    return Amendment(
        number=node["number"].required(int),
        date=day_in(node["date"]),
        why=node["why"].required(str),
        file=path_in(node["file"], 0),
        sha256=sha256_in(node["sha256"]),
        previous=node["previous"].required(str),
        changes=tuple(_change(change, depth) for change in required_items(node["changes"])),
        rulings=tuple(_held_ruling(ruling) for ruling in required_items(node["rulings"])),
        folders=folders_in(node, depth),
        seals=held_seals_in(node),
        superseded=tuple(_superseded_seal(seal) for seal in node["superseded"].items),
        added_runs=_texts(runs["added"]),
        edited_runs=_texts(runs["edited"]),
        removed_runs=_texts(runs["removed"]),
        verdicts_moved=runs["verdicts_moved"].optional(int),
        run_states=run_states_in(node),
        results=node["results"].optional(dict),
        earlier_hashes=tuple(sha256_in(first["hash"]) for first in node["rejoined"].items),
        entry=node.value,
    )


def held_seals_in(node: Node) -> tuple[HeldSeal, ...]:
    return tuple(
        HeldSeal(
            path_in(seal["path"], 0),
            sha256_in(seal["sha256"]),
            seal["run_id"].required(str),
            seal["is_control"].required(bool),
        )
        for seal in node["seals"].items
    )


def run_states_in(node: Node) -> dict[str, RunState | None] | None:
    if not node["run_states"]:
        return None
    return {state["run_id"].required(str): _run_state(state) for state in node["run_states"].items}


def folders_in(node: Node, depth: int | None) -> tuple[str, ...]:
    return tuple(path_in(folder["path"], depth) for folder in node["folders"].items)


def day_in(node: Node) -> str:
    """Read a date or a time as its day in UTC."""
    moment = parse_iso(node.required(str))
    if moment is None:
        raise refusal(node, f"{quoted(node.value)} is not an ISO 8601 date")
    return utc_day(moment)


def sha256_in(node: Node) -> str:
    text = node.required(str)
    if not _SHA256.fullmatch(text):
        raise refusal(node, f"{quoted(text)} is not a SHA-256 hash")
    return text


def path_in(node: Node, depth: int | None) -> str:
    """Read a path that stays inside the repository."""
    text = node.required(str)
    if not is_portable(text):
        raise refusal(
            node, f"{quoted(text)} must be a relative path with forward slashes, inside the repository"
        )
    path = posixpath.normpath(text)
    if depth is not None and path.split("/").count("..") > depth:
        raise refusal(node, f"{quoted(text)} leads outside the repository")
    return path


def _change(node: Node, depth: int | None) -> Change:
    before = sha256_in(node["from"]) if node["from"] else None
    after = sha256_in(node["to"]) if node["to"] else None
    return Change(path_in(node["path"], depth), before, after)


def _held_ruling(node: Node) -> HeldRuling:
    file = path_in(node["file"], 0) if node["file"].value else None
    return HeldRuling(node["id"].required(str), sha256_in(node["sha256"]), file)


def _superseded_seal(node: Node) -> SupersededSeal:
    by = path_in(node["by"], 0) if node["by"] else None
    return SupersededSeal(path_in(node["path"], 0), node["run_id"].required(str), node["difference"].text, by)


def _run_state(node: Node) -> RunState | None:
    if not node["sha256"]:
        return None
    verdicts = None
    if node["verdicts"]:
        verdicts = {outcome: list(_texts(ids)) for outcome, ids in node["verdicts"].members.items()}
    return RunState(sha256_in(node["sha256"]), verdicts)


def _texts(node: Node) -> tuple[str, ...]:
    return tuple(item.required(str) for item in node.items)
