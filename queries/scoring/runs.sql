-- One row a run. Runs with the same `control_set` have the same controls; it is null where there are none.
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
        count(*) AS sessions,
        count(DISTINCT archetype) AS archetypes,
        bool_and(struggled IS NOT DISTINCT FROM false) AS nobody_struggled
    FROM sessions WHERE usable GROUP BY run_id
),
found AS (
    SELECT run_id, count(*) AS findings FROM raw_findings GROUP BY run_id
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
    run_id IN (SELECT run_id FROM arrivals) AS has_events
FROM keyed
LEFT JOIN usable USING (run_id)
LEFT JOIN found USING (run_id)
ORDER BY run;
