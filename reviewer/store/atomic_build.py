"""Builds a cache in a draft folder of its own, and gives it its name only once it is whole and true.

So a build can be killed at any moment, and any number can run at once. A draft is locked while its
build lives; a later build clears away those that aren't.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from filelock import FileLock

from reviewer.common.cache_folder import prepared
from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import one_line
from reviewer.store.build import build
from reviewer.store.inputs import Inputs, read_inputs

_ATTEMPTS = 4
_STORES = "store-*.duckdb"


def publish(inputs: Inputs, cache: Path, job: Job) -> Path:
    """Raises OSError if the folder can't take a cache."""
    for _ in range(_ATTEMPTS):
        _let_the_clock_tick(inputs)
        path = cache / inputs.cache_name
        draft = prepared(cache) / f"draft-{os.urandom(6).hex()}"
        _clear_dead_drafts(cache)
        # FileNotFoundError: the cache folder was deleted meanwhile.
        with suppress(FileNotFoundError), _living(draft):
            if _built(inputs, draft / "store.duckdb", job):
                if not path.exists():
                    (draft / "store.duckdb").replace(path)
                _clear_others(path)
                return path
        inputs = _as_now(inputs)
    raise ReviewerError(
        f"The files in {inputs.folder} keep changing while they are read. Try again once they are written."
    )


def _as_now(inputs: Inputs) -> Inputs:
    return read_inputs(inputs.folder)._replace(settings=inputs.settings)


def _built(inputs: Inputs, database: Path, job: Job) -> bool:
    """False if the build came to nothing because its files changed, or its folder went."""
    try:
        build(inputs, database, job, earlier=sorted(database.parent.parent.glob(_STORES)))
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB's word for Ctrl+C.
            raise KeyboardInterrupt from None
        raise
    except (MemoryError, duckdb.OutOfMemoryException) as error:
        raise ReviewerError(f"There isn't enough memory to read the study in {inputs.folder}.") from error
    except (ReviewerError, duckdb.Error) as error:
        if _as_now(inputs) != inputs or not database.parent.exists():
            return False
        if isinstance(error, duckdb.IOException | duckdb.FatalException | duckdb.TransactionException):
            raise OSError(one_line(str(error).rpartition(": ")[2])) from error
        raise
    return _as_now(inputs) == inputs


def _let_the_clock_tick(inputs: Inputs) -> None:
    """Two writes within one tick of the file system's clock would leave the same signature."""
    newest = max(
        (max(modified, changed) for _, modified, changed, _ in inputs.signatures.values()), default=0
    )
    tick = 2.0 if newest % 10**9 == 0 else 0.02
    age = time.time() - newest / 1e9
    if 0 <= age < tick:
        time.sleep(tick - age)


@contextmanager
def _living(draft: Path) -> Iterator[None]:
    draft.mkdir()
    try:
        with FileLock(draft / "lock"):
            yield
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _clear_dead_drafts(cache: Path) -> None:
    for lock in (draft / "lock" for draft in cache.glob("draft-*")):
        # filelock's Timeout is an OSError too.
        with suppress(OSError):
            if not lock.parent.is_symlink():
                with FileLock(lock, timeout=0):
                    pass
                shutil.rmtree(lock.parent)


def _clear_others(newest: Path) -> None:
    for older in newest.parent.glob(_STORES):
        # Windows refuses while another process has it open; a later build removes it.
        with suppress(OSError):
            if older != newest:
                older.unlink()
