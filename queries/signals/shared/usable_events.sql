-- All that a rule may read of the events: the valid ones, in usable sessions.
CREATE VIEW unusable AS SELECT run_id, session_id FROM raw_sessions WHERE NOT usable;

CREATE VIEW usable_events AS FROM raw_events ANTI JOIN unusable USING (run_id, session_id) WHERE valid;

-- The events are taken to be stored in order, until in_order.sql says otherwise.
CREATE VIEW ordered_events AS FROM raw_events;
