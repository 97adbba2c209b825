-- Puts the events in the order that steps.sql needs, keeping only what it reads.
CREATE TABLE sorted_events AS
SELECT run_id, session_id, seq, action, page, to_page, element, spellings, state, changed, doubt, valid
FROM raw_events
WHERE valid
ORDER BY run_id, session_id, seq;

CREATE OR REPLACE VIEW ordered_events AS FROM sorted_events;
