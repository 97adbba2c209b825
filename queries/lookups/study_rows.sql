-- About how many rows scoring has to deal with. A run with * has a verdict for every defect.
SELECT sum(rows) FROM (
    SELECT count(*) AS rows FROM raw_findings
    UNION ALL SELECT count(*) FROM raw_events
    UNION ALL SELECT count(*) FROM raw_evidence
    UNION ALL SELECT count(*) FROM raw_sessions
    UNION ALL SELECT count(*) FROM raw_scanned
    UNION ALL SELECT count(*) FROM raw_tested
    UNION ALL SELECT count(*) FROM raw_plan
    UNION ALL SELECT count(*) + (1 + count(*) FILTER (contains(defect_id, '*'))) * (SELECT count(*) FROM raw_defects) FROM raw_runs
);
