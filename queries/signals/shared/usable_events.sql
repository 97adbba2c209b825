-- All that a rule may read of the events: those of usable sessions, and as a rule only the valid ones.
CREATE VIEW unusable AS SELECT run_id, session_id FROM raw_sessions WHERE NOT usable;

CREATE VIEW attempts AS FROM raw_events ANTI JOIN unusable USING (run_id, session_id);

-- Trouble after a step is blamed on its element. With no element, it is on the page that the step led to.
CREATE VIEW usable_events AS
SELECT *, if(element IS NULL, coalesce(to_page, page), page) AS blamed_page FROM attempts WHERE valid;

-- The events are taken to be stored in order, until in_order.sql says otherwise.
CREATE VIEW ordered_events AS FROM raw_events;
