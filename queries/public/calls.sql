-- The call that stands on each finding or verdict that has one.
CREATE VIEW calls AS
SELECT kind, run_id, id, call, why, authors, implied FROM record.standing_calls;
