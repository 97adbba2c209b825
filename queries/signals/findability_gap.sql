-- A session that gave up, and never arrived on the page that it was looking for. Its last step is cited.
-- If a link to the page was in view, the fault may be the session's own.
WITH seekers AS (
    SELECT run_id, session_id, session, seq, goal_page, pages.page
    FROM raw_sessions
    JOIN endings USING (run_id, session_id)
    JOIN pages ON pages.written = goal_page
    WHERE regexp_matches(outcome, '^gave[ _-]?up$', 'i')
),
shown_the_way AS (
    SELECT DISTINCT run_id, session_id, goal_in_view FROM attempts WHERE goal_in_view
)
SELECT run_id, session_id, seq, goal_page AS page, goal_in_view IS NULL AS certain
FROM seekers
ANTI JOIN arrivals USING (session, page)
LEFT JOIN shown_the_way USING (run_id, session_id);
