-- A step that an uncaught error followed.
SELECT run_id, session_id, seq, blamed_page AS page, element, spellings, true AS certain
FROM usable_events
WHERE page_error IS NOT NULL;
