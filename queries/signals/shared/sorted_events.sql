-- Puts the events in the order that steps.sql needs, keeping only what the rules read.
CREATE TABLE sorted_events AS
SELECT run_id, session_id, seq, action, page, to_page, element, spellings, state, changed, page_error, http_status, valid
FROM raw_events
WHERE valid
ORDER BY run_id, session_id, seq;

CREATE OR REPLACE VIEW raw_events AS FROM sorted_events;
