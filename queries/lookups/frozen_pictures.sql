-- The pictures that the runs in $run_ids (a JSON list) and their events name.
SELECT DISTINCT run_id, screenshot
FROM (SELECT run_id, screenshot FROM raw_runs UNION ALL SELECT run_id, screenshot FROM raw_events)
WHERE screenshot IS NOT NULL AND run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')))
