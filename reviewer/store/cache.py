"""Finds the cache file for a study as it is now, building it if there is none.

A cache file is named after its inputs and never changes once it has that name, so any number of
processes can read it, and deleting it loses nothing.
"""

import os
from pathlib import Path

from reviewer.common.cache_folder import cache_places, in_first_that_works
from reviewer.common.job import Job
from reviewer.store.inputs import Inputs


def cache_file(inputs: Inputs, job: Job) -> Path:
    """Return the path of the cache. If a table changes during the build, it is that of the new content."""
    name = inputs.cache_name
    for place in cache_places(inputs.folder):
        if os.path.isfile(place / name):  # noqa: PTH113 (Path's own raises in a folder that can't be read)
            return place / name
    from reviewer.store.atomic_build import publish

    return in_first_that_works(inputs.folder, lambda place: publish(inputs, place, job))
