-- What each rule gives: one row for each time that it fires in a session. Page signals have no element.
CREATE TABLE incidents (
    type VARCHAR, run_id VARCHAR, session_id VARCHAR, seq BIGINT, page VARCHAR, element VARCHAR,
    spellings VARCHAR, certain BOOLEAN
);
