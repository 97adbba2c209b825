-- Where each finding points, before the arrival rule: one row for each usable evidence row, or one for the
-- finding itself and one for each place in its `also_at`. `unvisited` marks those that the arrival rule
-- drops, and `counted` is false for a possible finding that the criterion doesn't count.
CREATE TABLE pointers AS
WITH own AS (
    SELECT raw_findings.rowid::INTEGER AS finding, run_id, type, pages.page, element, spellings, affected, certainty
    FROM raw_findings LEFT JOIN pages ON pages.written = raw_findings.page
),
further AS (
    SELECT rowid::INTEGER AS finding, run_id, type, affected, certainty, unnest(further_places(also_at)) AS place
    FROM raw_findings
    WHERE also_at IS NOT NULL AND rowid NOT IN (SELECT finding FROM evidence)
),
pointed AS (
    SELECT
        finding, own.run_id, type, session_id, affected, own.certainty,
        coalesce(evidence.page, own.page) AS page,
        coalesce(evidence.element, if(coalesce(evidence.page, own.page) = own.page, own.element, NULL)) AS element,
        if(coalesce(evidence.element, own.element) = own.element, spellings, NULL) AS spellings
    FROM own LEFT JOIN evidence USING (finding)
    WHERE usable IS NOT false
    UNION ALL
    SELECT finding, run_id, type, NULL, affected, certainty, page, nullif(place[2], ''), NULL
    FROM further JOIN pages ON written = place[1]
),
levelled AS (
    SELECT pointed.* REPLACE (if(level = 'page', NULL, element) AS element), coalesce(needs_arrival, true) AS needs_arrival
    FROM pointed LEFT JOIN signals USING (type)
    WHERE page IS NOT NULL AND level IS DISTINCT FROM 'none'
),
visited AS (
    SELECT run_id, page, arrived FROM arrivals, criterion WHERE arrived AND arrival_required
)
SELECT
    finding, run, type, session_id, page, element, spelling_keys(element, spellings) AS spelling_keys, affected,
    certainty = 'certain' OR count_possible AS counted,
    arrival_required AND needs_arrival AND has_events AND element IS NULL AND arrived IS NULL AS unvisited
FROM levelled
JOIN runs USING (run_id)
LEFT JOIN visited USING (run_id, page)
CROSS JOIN criterion;
