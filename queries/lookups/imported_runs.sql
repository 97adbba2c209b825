-- What `import` says about the controls of the seeded runs in $run_ids, a JSON list.
WITH imported AS (
    SELECT run, run_id, control_set FROM runs
    WHERE NOT is_control AND run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')))
),
counted AS (
    SELECT run, count(fingerprint) > 0 AS has_fingerprints FROM findings GROUP BY run
)
SELECT
    imported.run_id,
    imported.control_set IS NULL AS lacks_control,
    min(runs.run_id) FILTER (own.has_fingerprints AND NOT theirs.has_fingerprints) AS control_without_fingerprints
FROM imported
LEFT JOIN counted AS own ON own.run = imported.run
LEFT JOIN controls ON controls.control_set = imported.control_set
LEFT JOIN runs ON runs.run = controls.run
LEFT JOIN counted AS theirs ON theirs.run = controls.run
GROUP BY ALL
ORDER BY imported.run_id;
