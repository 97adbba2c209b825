-- The clicks that are not known to have been answered.
CREATE TABLE clicks AS
SELECT run_id, session_id, seq, turn, page, element, spellings, state, changed, next_page, next_state
FROM steps
WHERE action = 'click' AND (NOT changed OR (changed IS NULL AND coalesce(to_page = page, true)));
