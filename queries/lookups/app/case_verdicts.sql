-- A defect's verdicts in the runs of $run_ids, a JSON list, in that order.
SELECT ruled_verdicts.*
FROM ruled_verdicts
JOIN (SELECT unnest(ids) AS run_id, generate_subscripts(ids, 1) AS turn FROM (SELECT from_json($run_ids, '["VARCHAR"]') AS ids))
    USING (run_id)
WHERE defect_id = $defect_id
ORDER BY turn;
