-- For the verdicts of the runs in $run_ids, a JSON list: the run's controls, and whether any of them has
-- a finding that counts for the defect. `unnamed` adds up the support that no evidence row stands behind.
WITH fired AS (
    SELECT control_set, defect_id, run, coalesce(max(support) FILTER (NOT has_evidence), 0) AS unnamed
    FROM distinct_support JOIN controls USING (run) WHERE counted GROUP BY ALL
),
in_set AS (
    SELECT control_set, defect_id, sum(unnamed)::BIGINT AS unnamed FROM fired GROUP BY ALL
),
members AS (
    SELECT control_set, list(run_id) AS control_ids FROM controls GROUP BY ALL
)
SELECT run_id, arms.defect_id, if(unnamed IS NULL, [], control_ids) AS control_ids, coalesce(unnamed, 0) AS unnamed
FROM runs
JOIN arms USING (run)
JOIN members USING (control_set)
LEFT JOIN in_set ON in_set.control_set = runs.control_set AND in_set.defect_id = arms.defect_id
WHERE run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')));
