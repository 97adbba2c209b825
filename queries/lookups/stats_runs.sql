-- The runs in $run_ids, a JSON list, and their controls.
WITH wanted AS (
    SELECT run_id, control_set FROM runs WHERE run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')))
)
SELECT run_id FROM wanted
UNION
SELECT run_id FROM controls SEMI JOIN wanted USING (control_set);
