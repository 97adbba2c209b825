-- Stand-ins for the study's tables, in which those names are empty.
CREATE VIEW raw_scanned AS FROM store.raw_scanned LIMIT 0;
CREATE VIEW raw_findings AS
SELECT rowid, * REPLACE ('certain' AS certainty, NULL::VARCHAR AS spellings, NULL::VARCHAR AS also_at) FROM store.raw_findings;
CREATE VIEW raw_events AS SELECT * REPLACE (NULL::VARCHAR AS to_page) FROM store.raw_events;
