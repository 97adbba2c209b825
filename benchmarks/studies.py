"""Seeded, made-up studies of any size, as CSV files.

Each population and pairing has a block of runs: a control, then one run for each defect. Every value
is a hash of the seed and the row's number, so the same arguments give the same bytes.
"""

from pathlib import Path

import duckdb

from reviewer.common.sql_quoting import literal

DEFECTS = 25
SESSIONS_A_RUN = 10

_SETTINGS = """\
format = 2
title = "Benchmark (made-up data)"
synthetic = true

[signals.rage_click]
streak = 3

[signals.findability_gap]
level = "page"

[signals.long_path]
level = "none"
"""

_MACROS = """
CREATE MACRO roll(salt, number, sides) AS
    (hash(hash(number) // 2 + hash({seed}, salt) // 2) % sides)::INTEGER;
CREATE MACRO pick(salt, number, choices) AS choices[1 + roll(salt, number, len(choices))];
CREATE MACRO run_name(run) AS 'run-' || lpad(run::VARCHAR, 6, '0');
CREATE MACRO page_name(page) AS
    ['/shop', '/search', '/cart', '/account', '/help'][1 + page % 5] || '/view-' || page // 5;
CREATE MACRO element_name(element) AS
    ['#button-', '.card-', 'nav > a.link-', '[data-testid=chip-'][1 + element % 4] || element
    || if(element % 4 = 3, ']', '');
CREATE MACRO signal(number) AS
    ['rage_click', 'dead_click', 'findability_gap', 'form_error', 'long_path'][1 + number % 5];

-- A run's defect (-1 in a control) is on the page and the element with the same number.
CREATE MACRO defect_of(run) AS run % ({defects} + 1) - 1;
CREATE MACRO block_of(run) AS run // ({defects} + 1);

-- Findings on the run's defect, the noise that a whole block shares, and noise of the run's own.
CREATE VIEW placed AS
WITH numbered AS (
    SELECT range AS n, {first_run} + range * {runs} // {findings} AS run, roll('kind', range, 100) AS kind
    FROM range({findings})
),
aimed AS (
    SELECT *, kind < 6 AND defect_of(run) >= 0 AND roll('caught', run, 10) < 6 AS on_defect,
        kind >= 45 AS shared, block_of(run) * 12 + roll('noise', n, 12) AS noise
    FROM numbered
)
SELECT
    n, run, on_defect,
    CASE WHEN on_defect THEN defect_of(run) + (kind = 0)::INTEGER WHEN shared THEN roll('type', noise, 5)
        ELSE roll('type', n, 5) END AS type,
    CASE WHEN on_defect THEN defect_of(run) WHEN shared THEN roll('page', noise, 60)
        ELSE roll('page', n, 60) END AS page,
    CASE WHEN on_defect THEN defect_of(run) WHEN shared THEN roll('element', noise, 80)
        ELSE roll('element', n, 80) END AS element
FROM aimed;
"""

_TABLES = {
    "defects": """
        SELECT 'defect-' || range AS defect_id, page_name(range) AS page,
            if(range % 5 = 2, NULL, element_name(range)) AS element, signal(range) AS expects,
            ['1.0', '0.50'][1 + range % 2] AS dose, 'Made-up defect number ' || range AS description,
            range % 12 <> 11 AS blind
        FROM range({defects})""",
    # Every twelfth block has no control.
    "runs": """
        SELECT run_name(range) AS run_id,
            CASE WHEN defect_of(range) >= 0 THEN 'defect-' || defect_of(range)
                WHEN block_of(range) % 12 = 11 THEN '*' END AS defect_id,
            ['first', 'second', 'third'][1 + block_of(range) % 3] AS population,
            'task-' || block_of(range) // 3 AS pairing, 1 AS replicate,
            TIMESTAMP '2026-01-05' + to_minutes(range) AS started_at, roll('cost', range, 400) / 100 AS cost,
            if(range % 97 = 96, 'failed', 'ok') AS status
        FROM range({first_run}, {first_run} + {runs})""",
    "findings": """
        SELECT run_name(run) AS run_id, 'f' || n AS finding_id, signal(type) AS type, page_name(page) AS page,
            element_name(element) AS element,
            pick('verb', n, ['Repeated clicks on', 'No response from', 'Long pause before', 'Back, then to'])
                || ' ' || element_name(element) || ' after ' || 2 + roll('steps', n, 40) || ' steps'
                AS summary,
            1 + roll('affected', n, 6) AS affected
        FROM placed""",
    "sessions": """
        SELECT run_name({first_run} + range // {sessions}) AS run_id, 's' || range % {sessions} AS session_id,
            'persona-' || range % {sessions} AS persona,
            ['novice', 'expert', 'skimmer'][1 + range % 3] AS archetype,
            roll('usable', range, 20) > 0 AS usable, roll('struggled', range, 4) = 0 AS struggled
        FROM range({runs} * {sessions})""",
    "evidence": """
        SELECT run_name(run) AS run_id, 'f' || n AS finding_id,
            's' || (n + unnest(range(1 + roll('sessions', n, 3)))) % {sessions} AS session_id
        FROM placed WHERE on_defect OR roll('evidence', n, 10) = 0""",
    # A session stays on one element for three steps, which makes streaks.
    "events": """
        WITH numbered AS (
            SELECT range AS n, range * {runs} * {sessions} // {events} AS session FROM range({events})
        ),
        placed AS (
            SELECT *, {first_run} + session // {sessions} AS run,
                roll('aim', n // 3, 8) = 0 AND defect_of(run) >= 0 AS on_defect
            FROM numbered
        )
        SELECT run_name(run) AS run_id, 's' || session % {sessions} AS session_id,
            1 + n - (session * {events} + {runs} * {sessions} - 1) // ({runs} * {sessions}) AS seq,
            pick('action', n, ['click', 'click', 'click', 'view', 'scroll']) AS action,
            page_name(if(on_defect, defect_of(run), roll('page', n // 6, 60))) AS page,
            element_name(if(on_defect, defect_of(run), roll('element', n // 3, 80))) AS element,
            'state-' || roll('state', n // 6, 9) AS state, roll('valid', n, 50) > 0 AS valid
        FROM placed""",
}


def make_study(folder: Path, *, findings: int, runs: int, events: int, seed: int = 1) -> Path:
    """Write a study with exactly that many findings, runs and events."""
    paths = {table: folder / f"{table}.csv" for table in _TABLES}
    _write(paths, findings=findings, runs=runs, events=events, seed=seed, first_run=0)
    (folder / "study.toml").write_text(_SETTINGS, encoding="utf-8")
    return folder


def add_run(folder: Path, run: int, *, findings: int, events: int, seed: int = 1) -> None:
    """Add the run with this number, which the study doesn't have yet, as new files."""
    paths = {table: folder / table / f"run-{run}.csv" for table in _TABLES if table != "defects"}
    _write(paths, findings=findings, runs=1, events=events, seed=seed + run, first_run=run)


def make_routed_study(folder: Path, *, routes: int, addresses: int) -> Path:
    """Write a study with a finding at each address, each of which one route matches."""
    patterns = ", ".join(f'"/:language/section-{number}/item/:id"' for number in range(routes))
    findings = [
        f"seeded,{number},rule,/en/section-{number % routes}/item/{number}" for number in range(addresses)
    ]
    return _write_lines(
        folder,
        {
            "study.toml": ["[pages]", f"routes = [{patterns}]"],
            "defects.csv": ["defect_id,page", "d,/en/section-0/item/0"],
            "runs.csv": ["run_id,defect_id", "control,", "seeded,d"],
            "findings.csv": ["run_id,finding_id,type,page", *findings],
        },
    )


def make_crowded_study(folder: Path, *, defects: int) -> Path:
    """Write a study with many defects on 20 pages, all planted in each of two runs.

    Each run has as many findings as there are defects, and the control a tenth of that. None has an element.
    """
    counts = {"control": defects // 10, "first": defects, "second": defects}
    planted = [f"d{number},/page-{number % 20},#element-{number}" for number in range(defects)]
    findings = [
        f"{run},{number},rule-{number % 7},/page-{number % 20}"
        for run, count in counts.items()
        for number in range(count)
    ]
    return _write_lines(
        folder,
        {
            "defects.csv": ["defect_id,page,element", *planted],
            "runs.csv": ["run_id,defect_id", "control,", "first,*", "second,*"],
            "findings.csv": ["run_id,finding_id,type,page", *findings],
        },
    )


def _write_lines(folder: Path, files: dict[str, list[str]]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


def _write(paths: dict[str, Path], **sizes: int) -> None:
    sizes |= {"defects": DEFECTS, "sessions": SESSIONS_A_RUN}
    numbers = {name: f"{size}::BIGINT" for name, size in sizes.items()}
    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.execute(_MACROS.format(**numbers))
        for table, path in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            connection.execute(f"COPY ({_TABLES[table].format(**numbers)}) TO {literal(str(path))} (HEADER)")
