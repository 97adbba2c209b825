-- Each time that a session may have come to a page: at the start of a step, or where the step led.
-- `page` is as scored, so aliases and routes count as one page.
CREATE TABLE arrivals AS
WITH places AS (
    SELECT session, seq, 0 AS half, page AS written FROM stored_steps WHERE has_moved
    UNION ALL
    SELECT session, seq, 1, to_page FROM stored_steps WHERE to_page IS NOT NULL
)
SELECT session, seq, half, page, written FROM places JOIN pages USING (written);

-- The usable sessions that have a valid event, each with its last step.
CREATE TABLE endings AS SELECT run_id, session_id, session, seq FROM steps WHERE is_last;
