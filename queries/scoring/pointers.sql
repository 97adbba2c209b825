-- Where each finding points, before the arrival rule: one row for each usable evidence row, or one
-- for the finding itself. `unvisited` marks those that the arrival rule drops.
CREATE TABLE pointers AS
WITH own AS (
    SELECT raw_findings.rowid::INTEGER AS finding, run_id, type, pages.page, element
    FROM raw_findings LEFT JOIN pages ON pages.written = raw_findings.page
),
pointed AS (
    SELECT
        finding, own.run_id, type, session_id,
        coalesce(evidence.page, own.page) AS page,
        coalesce(evidence.element, if(coalesce(evidence.page, own.page) = own.page, own.element, NULL)) AS element
    FROM own LEFT JOIN evidence USING (finding)
    WHERE usable IS NOT false
),
levelled AS (
    SELECT pointed.* REPLACE (if(level = 'page', NULL, element) AS element)
    FROM pointed LEFT JOIN signals USING (type)
    WHERE page IS NOT NULL AND level IS DISTINCT FROM 'none'
),
visited AS (
    SELECT run_id, page, arrived FROM arrivals, criterion WHERE arrived AND arrival_required
)
SELECT
    finding, run, type, session_id, page, element,
    arrival_required AND has_events AND element IS NULL AND arrived IS NULL AS unvisited
FROM levelled
JOIN runs USING (run_id)
LEFT JOIN visited USING (run_id, page)
CROSS JOIN criterion;
