-- A field that didn't take what was typed into it, or chosen from it.
SELECT run_id, session_id, seq, page, element, spellings, true AS certain
FROM usable_events
WHERE action IN ('type', 'select') AND NOT changed;
