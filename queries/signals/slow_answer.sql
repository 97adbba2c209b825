-- A step's answer took over five seconds, with no sign of progress.
SELECT run_id, session_id, seq, blamed_page AS page, element, spellings, doubt IS NULL AS certain
FROM usable_events
WHERE silent_ms > 5000;
