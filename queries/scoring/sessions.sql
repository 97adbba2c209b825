-- One row a session. Without a sessions table they are the ids in evidence and events, all usable.
CREATE TABLE sessions AS
WITH implied AS (
    SELECT run_id, session_id FROM raw_evidence WHERE NOT EXISTS (FROM raw_sessions)
    UNION
    SELECT run_id, session_id FROM raw_events WHERE NOT EXISTS (FROM raw_sessions)
)
SELECT * FROM raw_sessions
UNION ALL BY NAME
(SELECT run_id, session_id, true AS usable FROM implied ORDER BY ALL);
