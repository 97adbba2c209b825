-- The runs that didn't fail, each with how many seeded runs its population and pairing have.
SELECT run_id, is_control, count(*) FILTER (NOT is_control) OVER (PARTITION BY population, pairing) AS seeded_runs
FROM runs
QUALIFY status = 'ok'
ORDER BY run;
