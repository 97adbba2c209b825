"""What a cache is made from: a study's settings, and its table files as they are now."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

import duckdb

from reviewer.common.version import __version__
from reviewer.store.sql import model_sources
from reviewer.study.folder import SETTINGS_FILE, table_files
from reviewer.study.settings import Settings, read_settings

Signature = tuple[int, int, int, int]


class Inputs(NamedTuple):
    """All that a cache file is made from."""

    folder: Path
    settings: Settings
    files: dict[str, list[str]]
    signatures: dict[str, Signature]

    @property
    def cache_name(self) -> str:
        made_from = (__version__, duckdb.__version__, model_sources(), self.settings, self.signatures)
        return f"store-{hashlib.sha256(ascii(made_from).encode()).hexdigest()[:20]}.duckdb"


def signature(status: os.stat_result) -> Signature:
    # The change time and inode catch an edit that kept the size and restored the modification time.
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def is_only_a_ledger(folder: Path) -> bool:
    """Tell whether a folder with no defects table is there for its ledger, and so is an empty study."""
    return (folder / "ledger").is_dir() and not (folder / SETTINGS_FILE).exists()


def read_inputs(folder: Path) -> Inputs:
    """Read a study's settings and list its tables."""
    files = table_files(folder)
    if not files["defects"] and is_only_a_ledger(folder):
        # Its logs may well be called events.jsonl or runs.csv.
        return Inputs(folder, Settings(), {table: [] for table in files}, {})
    signatures = {name: signature_of(f"{folder}/{name}") for names in files.values() for name in names}
    return Inputs(folder, read_settings(folder), files, signatures)


def signature_of(path: str | Path) -> Signature:
    try:
        return signature(os.stat(path))  # noqa: PTH116 (a Path for each of thousands is slow)
    except OSError:
        return (0, 0, 0, 0)  # Reading the file will say what is wrong.
