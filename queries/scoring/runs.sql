-- One row a run. Runs with the same `control_set` have the same controls; it is null where there are none.
-- A step that sessions gave up at is only a possible problem, unless the `controls_got_through` every step.
CREATE TABLE runs AS
WITH keyed AS (
    SELECT
        rowid::INTEGER AS run,
        *,
        len(split_list(defect_id)) = 0 AS is_control,
        min(rowid) OVER (PARTITION BY population, pairing, replicate)::INTEGER AS replicate_set,
        -1 - min(rowid) OVER (PARTITION BY population, pairing)::INTEGER AS pairing_set
    FROM raw_runs
),
usable AS (
    SELECT
        run_id,
        count(*) FILTER (sessions.usable) AS sessions,
        count(DISTINCT archetype) FILTER (sessions.usable) AS archetypes,
        bool_and(struggled IS NOT DISTINCT FROM false) FILTER (sessions.usable) AS nobody_struggled
    FROM sessions GROUP BY run_id
),
found AS (
    SELECT run_id, count(*) AS findings, count(*) FILTER (certainty = 'certain' OR count_possible) AS counted,
        bool_or(type = 'abandoned_step') AS gave_up
    FROM raw_findings, criterion GROUP BY run_id
),
scans AS (
    SELECT run_id, count(*) FILTER (looked_at) AS pages FROM scanned_pages GROUP BY run_id
)
SELECT
    keyed.*,
    CASE
        WHEN bool_or(is_control AND status = 'ok') OVER (PARTITION BY replicate_set) THEN replicate_set
        WHEN bool_or(is_control AND status = 'ok') OVER (PARTITION BY pairing_set) THEN pairing_set
    END AS control_set,
    coalesce(usable.sessions, 0) AS usable_sessions,
    coalesce(usable.archetypes, 0) AS archetypes,
    coalesce(usable.nobody_struggled, false) AS nobody_struggled,
    coalesce(found.findings, 0) AS findings,
    run_id IN (SELECT run_id FROM arrivals) AS has_events,
    coalesce(found.counted, 0) AS counted_findings,
    coalesce(usable.sessions = 0, false) AS no_usable_session,
    scans.run_id IS NOT NULL AS has_scanned,
    coalesce(scans.pages, 0) AS scanned_pages,
    bool_or(is_control AND status = 'ok') OVER (PARTITION BY population) AS population_has_control,
    NOT is_control AND coalesce(
        bool_and(gave_up IS NOT true) FILTER (is_control AND status = 'ok' AND usable.sessions > 0) OVER (PARTITION BY pairing_set),
        false
    ) AS controls_got_through,
    copy_of
FROM keyed
LEFT JOIN usable USING (run_id)
LEFT JOIN found USING (run_id)
LEFT JOIN scans USING (run_id)
LEFT JOIN copies USING (run_id)
ORDER BY run;
