"""Where a study keeps its ledger and its audited files. It reads no file, so the app can poll it."""

from pathlib import Path

from reviewer.common.files import list_files
from reviewer.store.inputs import Signature, signature_of
from reviewer.study.follow_up_files import LEDGER_FOLDER, audited_files

# The logs and switch histories that each study's entries named when they were last read.
_watched: dict[Path, frozenset[Path]] = {}


def ledger_files(folder: Path) -> list[str]:
    return [
        name for name in list_files(folder, LEDGER_FOLDER, ".md") if not name.lower().endswith("/readme.md")
    ]


def has_follow_up(folder: Path) -> bool:
    return bool(ledger_files(folder) or audited_files(folder))


def watch(folder: Path, logs: frozenset[Path]) -> None:
    """From now on, the folder's fingerprint covers these files too."""
    _watched[folder] = logs


def fingerprint(folder: Path) -> tuple[tuple[Path, Signature], ...]:
    """Changes when an entry, an audited file, or a log that the board has read does."""
    own = [folder / name for name in (*ledger_files(folder), *audited_files(folder))]
    return tuple((path, signature_of(path)) for path in (*own, *sorted(_watched.get(folder, ()))))
