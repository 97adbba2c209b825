-- What each rule gives: one row for each time that it fires in a session. Page signals have no element.
-- A `fingerprint` tells findings of one type and place apart, and a `detail` ends the summary.
CREATE TABLE incidents (
    type VARCHAR, run_id VARCHAR, session_id VARCHAR, seq BIGINT, page VARCHAR, element VARCHAR,
    spellings VARCHAR, certain BOOLEAN, fingerprint VARCHAR, detail VARCHAR
);
