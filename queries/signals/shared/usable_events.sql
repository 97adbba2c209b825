-- All that a signal may read of the events: the valid ones, in usable sessions.
CREATE VIEW usable_events AS
SELECT
    run_id, session_id, seq, action, page, to_page, element, spellings, state, changed, page_error, http_status
FROM raw_events
ANTI JOIN (SELECT run_id, session_id FROM raw_sessions WHERE NOT usable) USING (run_id, session_id)
WHERE valid;
