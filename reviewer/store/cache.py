"""Finds the cache file for a study as it is now, building it if there is none.

A cache file is named after its inputs and never changes once it has that name, so any number of
processes can read it, and deleting it loses nothing.
"""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

import duckdb

from reviewer.common.cache_folder import cache_places, in_first_that_works
from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.version import __version__
from reviewer.store.sql import model_sources
from reviewer.study.folder import table_files
from reviewer.study.settings import Settings, read_settings

Signature = tuple[int, int, int, int]


class Inputs(NamedTuple):
    """All that a cache file is made from."""

    folder: Path
    settings: Settings
    files: dict[str, list[str]]
    signatures: dict[str, Signature]

    @property
    def key(self) -> str:
        made_from = (__version__, duckdb.__version__, model_sources(), self.settings, self.signatures)
        return hashlib.sha256(ascii(made_from).encode()).hexdigest()[:20]

    @property
    def cache_name(self) -> str:
        return f"store-{self.key}.duckdb"


def signature(status: os.stat_result) -> Signature:
    # The change time and inode catch an edit that kept the size and restored the modification time.
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def read_inputs(folder: Path) -> Inputs:
    files = table_files(folder)
    signatures = {}
    for name in (name for names in files.values() for name in names):
        try:
            signatures[name] = signature((folder / name).stat())
        except OSError as error:
            raise ReviewerError(f"Can't read {name}: {error.strerror}.") from error
    return Inputs(folder, read_settings(folder), files, signatures)


def cache_file(inputs: Inputs, job: Job) -> Path:
    """If a table changes during the build, this is the cache of its new content."""
    name = inputs.cache_name
    for place in cache_places(inputs.folder):
        if os.path.isfile(place / name):  # noqa: PTH113 (Path's own raises in a folder that can't be read)
            return place / name
    from reviewer.store.atomic_build import publish

    return in_first_that_works(inputs.folder, lambda place: publish(inputs, place, job))
