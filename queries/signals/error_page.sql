-- A step that loaded a document with an error status. A step with no `to_page` stayed where it was.
SELECT run_id, session_id, seq, coalesce(to_page, page) AS page, doubt IS NULL AS certain
FROM usable_events
WHERE http_status >= getvariable('min_status');
