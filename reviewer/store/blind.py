"""The store as a blind reviewer may see it.

Its cursors find only the views of queries/blind/views.sql. A query that names any other table fails,
so a screen that is given this store can't show the arm by mistake.
"""

import itertools
import json
from collections.abc import Collection, Mapping

import duckdb

from reviewer.store.sql import model_sources
from reviewer.store.store import Store

_numbers = itertools.count()


class BlindStore(Store):
    """Findings in a shuffled order, under pseudonyms."""

    def __init__(self, whole: Store) -> None:
        self._name = f"blind_{next(_numbers)}"
        whole.cursor.execute(f"ATTACH ':memory:' AS {self._name}")
        super().__init__(whole.new_cursor(), whole.path, whole.settings, self._name)
        sql = model_sources("blind")
        self.cursor.execute(sql["shuffle"], {"seed": str(whole.settings.analysis.bootstrap_seed)})
        self.cursor.execute(sql["views"])

    def new_cursor(self) -> duckdb.DuckDBPyConnection:
        cursor = super().new_cursor()
        cursor.execute(f"SET search_path = '{self._name}.main'")
        return cursor

    def set_calls(self, calls: Mapping[int, str]) -> None:
        """Replace the reviewer's calls, which are given by place."""
        self.cursor.execute(
            "CREATE OR REPLACE TABLE calls AS SELECT unnest(from_json($calls,"
            """ '[{"place": "INTEGER", "call": "VARCHAR"}]'), recursive := true)""",
            {"calls": json.dumps([{"place": place, "call": call} for place, call in calls.items()])},
        )


def findings_at(blind: BlindStore, places: Collection[int]) -> dict[int, tuple[str, str]]:
    """Return the run id and finding id behind each place. This is for writing a ruling, never for showing."""
    rows = blind.query("app/blind_keys", places=json.dumps(list(places)))
    return {row["turn"]: (row["run_id"], row["finding_id"]) for row in rows}


def places_of(blind: BlindStore, findings: Collection[tuple[str, str]]) -> dict[tuple[str, str], int]:
    """Return the place of each finding, which is given as its run id and finding id."""
    rows = blind.query("app/blind_places", findings=json.dumps(list(findings))) if findings else []
    return {(row["run_id"], row["finding_id"]): row["turn"] for row in rows}
