-- A session that gave up, and never arrived on the page that it was looking for. Its last step is cited.
WITH seekers AS (
    SELECT run_id, session_id, goal_page, pages.page AS goal
    FROM raw_sessions JOIN pages ON pages.written = goal_page
    WHERE regexp_matches(outcome, '^gave[ _-]?up$', 'i')
)
SELECT run_id, session_id, max(seq) AS seq, goal_page AS page, true AS certain
FROM usable_events
JOIN seekers USING (run_id, session_id)
LEFT JOIN pages AS origin ON origin.written = usable_events.page
LEFT JOIN pages AS destination ON destination.written = to_page
GROUP BY run_id, session_id, goal_page
HAVING count(*) FILTER (origin.page = goal OR destination.page = goal) = 0;
