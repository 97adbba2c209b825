-- Something that a person can't see took the press. A trace has such a step as one that never reached the page.
SELECT run_id, session_id, seq, page, element, spellings, doubt IS NULL AS certain
FROM attempts
WHERE obstacle = 'covered';
