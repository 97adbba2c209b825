"""The lock that writers of the record take turns on. The system frees it if its holder is killed."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError

_PATIENCE_SECONDS = 60


def record_lock(folder: Path, name: str = "rulings") -> AbstractContextManager[None]:
    return _locked(
        folder, name, _PATIENCE_SECONDS, f"Another reviewer is still writing to {folder}. Try again."
    )


def harness_lock(folder: Path) -> AbstractContextManager[None]:
    """Its holder may work for hours, so nobody waits for it."""
    busy = f"Another `reviewer run` or `reviewer plant` is running in {folder}. Let it end, or stop it."
    return _locked(folder, "harness", 0, busy)


@contextmanager
def _locked(folder: Path, name: str, patience: float, busy: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(cache_folder(folder) / f"{name}.lock", timeout=patience))
        except Timeout as error:
            raise ReviewerError(busy) from error
        except OSError as error:
            raise ReviewerError(f"Can't write in {folder}: {error.strerror}.") from error
        yield
