-- Each finding's support for a defect, what the run's controls have there, and whether it passes.
CREATE TABLE support AS
WITH counted AS (
    SELECT finding, run, defect_id, planted, type, count(DISTINCT session_id) AS sessions, max(closeness) AS closeness
    FROM landings WHERE counts GROUP BY ALL
),
weighed AS (
    SELECT
        counted.* EXCLUDE (sessions),
        if(sessions > 0, sessions, coalesce(affected, 1)) AS support,
        sessions > 0 AS has_evidence,
        sessions > 0 OR affected IS NOT NULL AS counts_sessions
    FROM counted JOIN raw_findings ON raw_findings.rowid = finding
),
in_controls AS (
    SELECT control_set, defect_id, max(support) AS control_support
    FROM weighed JOIN controls USING (run) GROUP BY ALL
)
SELECT
    weighed.*,
    planted AND support >= greatest(1, min_support)
        AND (margin = 0 OR support >= coalesce(control_support, 0) + margin) AS passes
FROM weighed
JOIN (SELECT run, control_set FROM runs) USING (run)
LEFT JOIN in_controls USING (control_set, defect_id)
CROSS JOIN criterion;
