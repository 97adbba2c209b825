-- $run_ids is a JSON list.
SELECT run_id, defect_id, verdict, basis, outcome
FROM verdicts
WHERE run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')));
