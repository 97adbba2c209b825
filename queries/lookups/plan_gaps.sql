-- Where the runs differ from the plan: `missing`, `short` or `unplanned`.
WITH filled AS MATERIALIZED (
    FROM plan_runs
),
promised AS (
    SELECT position, run, planted, raw_plan.* FROM filled JOIN raw_plan ON raw_plan.rowid = position
),
made AS (
    SELECT position, planted, runs.* FROM filled JOIN runs USING (run)
),
-- A row with an empty column also describes runs that don't fill it, such as those of a second population.
described AS (
    SELECT
        made.run, count(*) AS rows,
        max(promised.sessions) FILTER (made.position IS NULL OR made.position = promised.position) AS planned
    FROM promised JOIN made ON made.planted = promised.planted
    WHERE coalesce(promised.population, made.population) IS NOT DISTINCT FROM made.population
        AND coalesce(promised.pairing, made.pairing) IS NOT DISTINCT FROM made.pairing
        AND coalesce(promised.replicate, made.replicate) IS NOT DISTINCT FROM made.replicate
    GROUP BY made.run
),
counted AS (
    SELECT
        *,
        count_if(status = 'ok') OVER (PARTITION BY planted, population, pairing, replicate ORDER BY run) AS times_made
    FROM made LEFT JOIN described USING (run)
)
SELECT 'missing' AS gap, position AS turn, defect_id, population, pairing, replicate
FROM promised WHERE position NOT IN (SELECT position FROM made WHERE status = 'ok' AND position IS NOT NULL)
UNION ALL BY NAME
SELECT 'short' AS gap, run AS turn, run_id, usable_sessions AS has, planned
FROM counted WHERE status = 'ok' AND usable_sessions < planned
UNION ALL BY NAME
-- A run is unplanned if no row describes it, or if it was made more often than the plan says.
-- A plan that lists no control takes them for granted.
SELECT 'unplanned' AS gap, run AS turn, run_id
FROM counted
WHERE (rows IS NULL OR (status = 'ok' AND times_made > rows))
    AND EXISTS (FROM promised WHERE NOT is_control OR len(planted) = 0)
ORDER BY gap, turn;
