-- One row a session. Without a sessions table they are the ids in evidence and events, all usable.
CREATE TABLE sessions AS
WITH implied AS (
    SELECT run_id, session_id FROM raw_evidence WHERE NOT EXISTS (FROM raw_sessions)
    UNION
    SELECT run_id, session_id FROM raw_events WHERE NOT EXISTS (FROM raw_sessions)
)
(
    SELECT raw_sessions.* REPLACE (pages.page AS goal_page)
    FROM raw_sessions LEFT JOIN pages ON pages.written = goal_page
    ORDER BY raw_sessions.rowid
)
UNION ALL BY NAME
(SELECT run_id, session_id, true AS usable FROM implied ORDER BY ALL);
