-- All that a rule may read of the events: the valid ones, in usable sessions.
CREATE VIEW unusable AS SELECT run_id, session_id FROM raw_sessions WHERE NOT usable;

CREATE VIEW usable_events AS
SELECT run_id, session_id, seq, action, page, to_page, element, spellings, changed, page_error, http_status
FROM raw_events ANTI JOIN unusable USING (run_id, session_id)
WHERE valid;
