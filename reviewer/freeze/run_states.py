"""The state of every run at a link of the chain: the hash of its content, and its verdicts.

The freeze records all runs, and each amendment those whose state changed. So an amendment can tell
what happened to the results since the link before it, whether or not they were ever committed.
"""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from reviewer.freeze.cover import WHOLE, Cover
from reviewer.freeze.entries import RunState
from reviewer.freeze.run_content import run_hashes
from reviewer.store.store import Row, Store

# Past this the verdicts would crowd the manifest, and are scored again from git's history.
MOST_VERDICTS = 100_000
_hashes_in: WeakKeyDictionary[Store, dict[Cover, dict[str, str]]] = WeakKeyDictionary()


def present_hashes(store: Store, cover: Cover) -> dict[str, str]:
    """Hash each run of a store, once."""
    known = _hashes_in.setdefault(store, {})
    if cover not in known:
        known[cover] = run_hashes(store.cursor, cover)
    return known[cover]


def present_states(store: Store, verdicts: list[Row]) -> dict[str, RunState]:
    """Give the state of each run. `verdicts` are rows of the query `compared_verdicts`."""
    hashes = present_hashes(store, WHOLE)
    if len(verdicts) > MOST_VERDICTS:
        return {run_id: RunState(run_id, sha256) for run_id, sha256 in hashes.items()}
    grouped: dict[str, dict[str, list[str]]] = {run_id: {} for run_id in hashes}
    for row in sorted(verdicts, key=lambda row: row["defect_id"]):
        outcome = " ".join(filter(None, (row["verdict"], row["basis"])))
        grouped.setdefault(row["run_id"], {}).setdefault(outcome, []).append(row["defect_id"])
    return {run_id: RunState(run_id, sha256, grouped[run_id]) for run_id, sha256 in hashes.items()}


def recorded_verdicts(states: Mapping[str, RunState]) -> list[Row] | None:
    """Turn states back into rows of `compared_verdicts`. It is None if they left the verdicts out."""
    rows = []
    for run_id, state in states.items():
        if state.verdicts is None:
            return None
        for outcome, defect_ids in state.verdicts.items():
            verdict, _, basis = outcome.partition(" ")
            shared = {"run_id": run_id, "verdict": verdict, "basis": basis or None}
            rows += [shared | {"defect_id": defect_id} for defect_id in defect_ids]
    return rows


def changed_states(earlier: Mapping[str, RunState], now: Mapping[str, RunState]) -> list[RunState]:
    """List the states that differ from the earlier ones, as a link records them."""
    changed = [state for run_id, state in now.items() if earlier.get(run_id) != state]
    return changed + [RunState(run_id, None) for run_id in earlier if run_id not in now]
