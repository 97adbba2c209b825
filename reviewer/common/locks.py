"""The lock that writers of the record take turns on. The system frees it if its holder is killed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError

_PATIENCE_SECONDS = 60


@contextmanager
def record_lock(folder: Path, name: str = "rulings") -> Iterator[None]:
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(cache_folder(folder) / f"{name}.lock", timeout=_PATIENCE_SECONDS))
        except Timeout as error:
            raise ReviewerError(f"Another reviewer is still writing to {folder}. Try again.") from error
        except OSError as error:
            raise ReviewerError(f"Can't write in {folder}: {error.strerror}.") from error
        yield
