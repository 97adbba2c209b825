-- The picture that best shows a defect: the one taken as it was planted, or else a step of the run $run_id. Of those,
-- one that the finding $finding_id cites comes first, and then one on the defect's page.
WITH pictures AS (
    SELECT screenshot, NULL AS session_id, NULL AS seq, 0 AS distance, run_id <> $run_id AS of_another
    FROM runs WHERE defect_id = $defect_id
    UNION ALL
    SELECT screenshot, session_id, seq, if(cited, 1, 2), false
    FROM (FROM events WHERE run_id = $run_id AND screenshot IS NOT NULL)
    LEFT JOIN (
        SELECT session_id, seq, true AS cited FROM raw_evidence WHERE run_id = $run_id AND finding_id = $finding_id
    ) USING (session_id, seq)
    WHERE cited OR page = $page
)
SELECT screenshot, session_id, seq FROM pictures WHERE screenshot IS NOT NULL
ORDER BY distance, of_another, session_id, seq, screenshot
LIMIT 1;
