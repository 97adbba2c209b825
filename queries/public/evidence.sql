-- The sessions that each finding cites.
CREATE VIEW evidence AS
SELECT * EXCLUDE (finding, plain_page) FROM store.evidence;
