-- A session that gave up, and never arrived on the page that it was looking for. Its last step is cited.
-- If a link to the page was in view, or its giving up has a `doubt`, the fault may be the session's own.
WITH seekers AS (
    SELECT run_id, session_id, session, seq, goal_page, pages.page
    FROM raw_sessions
    JOIN endings USING (run_id, session_id)
    JOIN pages ON pages.written = goal_page
    WHERE regexp_matches(outcome, '^gave[ _-]?up$', 'i')
),
doubted AS (
    SELECT DISTINCT run_id, session_id, true AS is_doubted
    FROM attempts
    WHERE goal_in_view OR (action = 'give_up' AND doubt IS NOT NULL)
)
SELECT run_id, session_id, seq, goal_page AS page, is_doubted IS NULL AS certain
FROM seekers
ANTI JOIN arrivals USING (session, page)
LEFT JOIN doubted USING (run_id, session_id);
