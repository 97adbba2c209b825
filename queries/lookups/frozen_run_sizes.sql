-- How many rows each run has in the two largest tables, so that runs can be read in batches that fit in memory.
WITH counted AS (
    SELECT run_id, count(*) AS size FROM raw_events GROUP BY ALL
    UNION ALL
    SELECT run_id, count(*) FROM raw_findings GROUP BY ALL
)
SELECT run_id, coalesce(sum(size), 0)::BIGINT AS size
FROM raw_runs LEFT JOIN counted USING (run_id)
GROUP BY run_id
ORDER BY min(raw_runs.rowid);
