-- The control is there, but no scrolling brings it into view.
SELECT run_id, session_id, seq, page, element, spellings, doubt IS NULL AS certain
FROM attempts
WHERE obstacle = 'unreachable';
