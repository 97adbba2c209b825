-- The rows of the plan, in order, each with the id of the run that fills it.
SELECT
    raw_plan.* EXCLUDE (extra), raw_runs.run_id
FROM plan_runs
JOIN raw_plan ON raw_plan.rowid = position
LEFT JOIN raw_runs ON raw_runs.rowid = run
ORDER BY position;
