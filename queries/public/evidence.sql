-- The sessions that each finding cites.
CREATE VIEW evidence AS
SELECT
    run_id, finding_id, session_id, page, element, usable,
    store.extra_with(extra, MAP {'seq': seq::VARCHAR}) AS extra, seq
FROM store.evidence;
