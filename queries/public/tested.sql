-- The tests that each run's suite ran, and how each ended.
CREATE VIEW tested AS
FROM store.tested;
