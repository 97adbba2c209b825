"""How long `detect --all` and an import of traces take, and their memory, in real processes."""

import shutil
import sys
from pathlib import Path

import duckdb

from benchmarks.build import MEMORY_BYTES, ROUNDS, Cost, cost_of, typical
from benchmarks.made_up_traces import WRITERS
from reviewer.common.sql_quoting import literal

TRACES_OF_A_KIND = 600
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

_BARE_LOAD = """
import sys, duckdb
with duckdb.connect(sys.argv[2]) as connection:
    connection.execute("CREATE TABLE events AS FROM read_csv(?)", [sys.argv[1]])
"""
_BARE_PARSE = """
import json, pathlib, sys, zipfile
for path in pathlib.Path(sys.argv[1]).iterdir():
    if path.suffix == ".json":
        json.loads(path.read_bytes())
    else:
        with zipfile.ZipFile(path) as archive:
            [json.loads(line) for name in archive.namelist() for line in archive.read(name).splitlines()]
"""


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


def _detect_round(study: Path) -> tuple[Cost, Cost, Cost]:
    """Return the cost of a bare load, of detecting with no cache, and of detecting with one."""

    def detect() -> Cost:
        cost = cost_of("-m", "reviewer", "detect", "--all", "-C", study)
        for made in ("findings", "evidence", "detected"):
            shutil.rmtree(study / made)
        return cost

    bare = cost_of("-c", _BARE_LOAD, study / "events.csv", study / "bare.duckdb")
    (study / "bare.duckdb").unlink()
    cold = detect()
    cost_of("-m", "reviewer", "score", "-C", study)
    warm = detect()
    shutil.rmtree(study / ".reviewer")
    return bare, cold, warm


def _detect_rows(workdir: Path, scale: float) -> list[tuple[str, str, float, str]]:
    events = max(1000, round(EVENTS * scale))
    shutil.rmtree(workdir / "signals", ignore_errors=True)
    study = make_events_study(workdir / "signals", events)
    rounds = [_detect_round(study) for _ in range(ROUNDS)]
    bare, cold, warm = (typical(costs) for costs in zip(*rounds, strict=True))
    print(
        f"  load: {bare.seconds:.1f} s; detect: {warm.seconds:.1f} s, cold {cold.seconds:.1f} s",
        file=sys.stderr,
    )
    shutil.rmtree(study)
    beside = "DuckDB's `read_csv` loading them"
    rows = [
        (
            f"`detect --all`: {events:,} events, in a study that was opened",
            beside,
            warm.seconds / bare.seconds,
            "≤ 2×",
        ),
        ("the same, with no cache", beside, cold.seconds / bare.seconds, "≤ 2×"),
    ]
    if cold.peak_bytes and warm.peak_bytes:
        rows.append(("its peak memory", "2 GB", max(cold.peak_bytes, warm.peak_bytes) / MEMORY_BYTES, "≤ 1×"))
    return rows


def _import(workdir: Path, kinds: list[str], count: int) -> tuple[Cost, Cost]:
    """Return the cost of parsing some traces, and of importing them into a new study."""
    traces, study = workdir / "traces", workdir / "traces-study"
    for folder in (traces, study):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    (study / "defects.csv").write_text("defect_id\n", encoding="utf-8")
    for kind in kinds:
        first = WRITERS[kind](traces / f"{kind}-0")
        for number in range(1, count):
            (traces / f"{kind}-{number}{first.suffix}").hardlink_to(first)
    parse = cost_of("-c", _BARE_PARSE, traces)
    return parse, cost_of("-m", "reviewer", "import", traces, "--run", "run", "-C", study)


def _import_rows(workdir: Path, scale: float) -> list[tuple[str, str, float, str]]:
    count = max(20, round(TRACES_OF_A_KIND * scale))
    kinds, beside = list(WRITERS), "`json.loads` on them"
    # With one trace of a kind, nearly all of the time goes to starting Python and DuckDB.
    parse_start, import_start = _import(workdir, kinds, 1)
    parse, imported = _import(workdir, kinds, count)
    print(f"  starting an import: {import_start.seconds:.1f} s", file=sys.stderr)
    what = f"`import` of {count * len(kinds):,} traces, as many of each kind"
    rows = [(what, beside, imported.seconds / parse.seconds, "≤ 3×")]
    tenth = _import(workdir, kinds, count // 10)[1]
    if imported.peak_bytes and tenth.peak_bytes:
        rows.append(("its peak memory", "a tenth as many", imported.peak_bytes / tenth.peak_bytes, "≤ 1.5×"))
    for kind in kinds:
        parse, imported = _import(workdir, [kind], count)
        print(f"  {kind}: parsing {parse.seconds:.1f} s; import {imported.seconds:.1f} s", file=sys.stderr)
        ratio = (imported.seconds - import_start.seconds) / (parse.seconds - parse_start.seconds)
        if parse.seconds > parse_start.seconds and ratio > 0:
            rows.append((f"{count:,} traces, apart from starting: {kind}", beside, ratio, "≤ 3×"))
    return rows


def measure(workdir: Path, scale: float = 1.0) -> list[tuple[str, str, float, str]]:
    """Return rows of (what, beside, ratio, target). `scale` shrinks the inputs, for a quick try."""
    return _detect_rows(workdir, scale) + _import_rows(workdir, scale)
