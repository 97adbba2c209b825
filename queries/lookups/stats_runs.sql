-- The runs in $run_ids, a JSON list, and every control in their pairings.
WITH wanted AS (
    SELECT run_id, pairing FROM runs WHERE run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')))
)
SELECT run_id FROM wanted
UNION
SELECT run_id FROM runs SEMI JOIN wanted ON wanted.pairing IS NOT DISTINCT FROM runs.pairing WHERE is_control;
