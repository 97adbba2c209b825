-- A session that gave up, and never arrived on the page that it was looking for. Its last step is cited.
WITH seekers AS (
    SELECT run_id, session_id, session, seq, goal_page, pages.page
    FROM raw_sessions
    JOIN endings USING (run_id, session_id)
    JOIN pages ON pages.written = goal_page
    WHERE regexp_matches(outcome, '^gave[ _-]?up$', 'i')
)
SELECT run_id, session_id, seq, goal_page AS page, true AS certain
FROM seekers ANTI JOIN arrivals USING (session, page);
