-- The findings behind each hit of the runs in $run_ids, a JSON list. One is `shared` if it makes several hits.
SELECT run_id, defect_id, finding_id, count(*) OVER (PARTITION BY finding) > 1 AS shared
FROM passing
WHERE run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')))
ORDER BY finding, defect_id;
