"""Finds sessions and events in the study's cache, which is several times quicker than reading them again."""

import json
from pathlib import Path

import duckdb

from reviewer.common.cache_folder import cache_places
from reviewer.common.sql_quoting import literal
from reviewer.store.incremental import compare_with
from reviewer.store.inputs import read_inputs


def attach_cached_events(connection: duckdb.DuckDBPyConnection, folder: Path) -> bool:
    """Attach, as `cache`, one that has the sessions and events as they are now, if there is one."""
    inputs = read_inputs(folder)
    for path in (path for place in cache_places(folder) for path in place.glob("store-*.duckdb")):
        try:
            connection.execute(f"ATTACH {literal(str(path))} AS cache (READ_ONLY)")
            [(recorded,)] = connection.execute("SELECT recorded FROM cache.provenance").fetchall()
        except duckdb.Error:
            recorded = "{}"
        lacking = compare_with({"scoring": [], **json.loads(recorded)}, inputs).to_add
        if lacking.get("sessions") == lacking.get("events") == []:
            return True
        connection.execute("DETACH DATABASE IF EXISTS cache")
    return False
