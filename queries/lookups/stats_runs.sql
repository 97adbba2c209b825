-- The runs in $run_ids, a JSON list, with every run in their pairings that shares a defect or is a control.
WITH wanted AS (
    SELECT DISTINCT pairing, arms.defect_id
    FROM runs LEFT JOIN arms USING (run)
    WHERE run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')))
)
SELECT run_id
FROM runs JOIN arms USING (run)
SEMI JOIN wanted ON wanted.pairing IS NOT DISTINCT FROM runs.pairing AND wanted.defect_id = arms.defect_id
UNION
SELECT run_id FROM runs SEMI JOIN wanted ON wanted.pairing IS NOT DISTINCT FROM runs.pairing WHERE is_control;
