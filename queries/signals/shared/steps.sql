-- The valid events of usable sessions, each with what came just before and just after it.
-- `state` is the page's state before a step, so a step's effect shows in the state of the next.
CREATE VIEW steps AS
SELECT
    *,
    row_number() OVER session AS turn,
    lag(coalesce(to_page, page) IGNORE NULLS) OVER session AS last_page,
    lead(page) OVER session AS next_page,
    lead(state) OVER session AS next_state
FROM usable_events
WINDOW session AS (PARTITION BY run_id, session_id ORDER BY seq);
