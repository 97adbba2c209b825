"""How long `detect --all` and an import of traces take, and their memory, in real processes."""

from pathlib import Path

import duckdb

from reviewer.common.sql_quoting import literal

EVENTS = 10_000_000
EVENTS_A_SESSION, SESSIONS_A_RUN = 100, 200

# A session stays on a page for eight steps and on an element for four. One element in forty is dead.
# Half of the sessions say whether the page changed, and the others give only its state.
_EVENTS = """
WITH numbered AS (
    SELECT range AS n, range // {length} AS session, hash(range // 8, 'page') % 25 AS page,
        hash(range // 4, 'element') % 40 AS element, hash(range, 'kind') % 1000 AS kind
    FROM range({events})
),
acted AS (
    SELECT *, CASE WHEN n % 8 = 7 OR kind < 600 OR element = 0 THEN 'click' WHEN kind < 750 THEN 'type'
        ELSE 'scroll' END AS action, element = 0 AND page < 5 AND n % 8 < 7 AS dead
    FROM numbered
)
SELECT 'run-' || session // {sessions} AS run_id, 's' || session % {sessions} AS session_id,
    1 + n % {length} AS seq, action, '/shop/page-' || page AS page, '#control-' || element AS element,
    'state-' || if(element = 0 AND page < 5, n // 4, n) % 997 AS state, kind <> 999 AS valid,
    if(n % 8 = 7, '/shop/page-' || hash((n + 1) // 8, 'page') % 25, NULL) AS to_page,
    if(session % 2 = 0, NOT dead, NULL) AS changed,
    if(element = 1 AND page = 1 AND kind < 300, 'TypeError: total is undefined', NULL) AS page_error,
    if(n % 8 = 7, if(kind < 2, 500, 200), NULL) AS http_status
FROM acted"""
_SESSIONS = """
SELECT 'run-' || range // {sessions} AS run_id, 's' || range % {sessions} AS session_id,
    range % 50 <> 49 AS usable, if(range % 10 = 0, 'gave_up', 'done') AS outcome, '/shop/page-24' AS goal_page
FROM range({events} // {length})"""
_RUNS = "SELECT 'run-' || range AS run_id FROM range(1 + ({events} - 1) // ({length} * {sessions}))"


def make_events_study(folder: Path, events: int) -> Path:
    """Write a made-up study that has sessions and events, and no findings."""
    folder.mkdir(parents=True, exist_ok=True)
    sizes = {"events": events, "length": EVENTS_A_SESSION, "sessions": SESSIONS_A_RUN}
    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        for table, query in (("events", _EVENTS), ("sessions", _SESSIONS), ("runs", _RUNS)):
            path = literal(str(folder / f"{table}.csv"))
            connection.execute(f"COPY ({query.format(**sizes)}) TO {path} (HEADER)")
    (folder / "defects.csv").write_text("defect_id\n", encoding="utf-8")
    (folder / "findings.csv").write_text("run_id,finding_id,type\n", encoding="utf-8")
    return folder
