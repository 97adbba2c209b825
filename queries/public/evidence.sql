-- The sessions that each finding cites.
CREATE VIEW evidence AS
SELECT run_id, finding_id, session_id, page, element, usable, extra, seq FROM store.evidence;
