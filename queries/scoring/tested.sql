-- The tests that each run's suite ran, and how each ended.
CREATE VIEW tested AS
FROM raw_tested WHERE run_id IN (SELECT run_id FROM raw_runs);
