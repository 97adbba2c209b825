-- Each session of each run.
CREATE VIEW sessions AS
FROM store.sessions;
