-- The findings behind places of the blind queue. $places is a JSON list.
SELECT turn, run_id, finding_id
FROM shuffle JOIN store.findings USING (finding)
WHERE turn IN (SELECT unnest(from_json($places, '["INTEGER"]')));
