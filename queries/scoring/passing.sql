-- The findings that make each hit.
CREATE VIEW passing AS
SELECT * FROM distinct_passing
UNION ALL
SELECT passed.* REPLACE (repeats.finding AS finding, repeats.finding_id AS finding_id)
FROM distinct_passing AS passed JOIN repeats ON repeats.run = passed.run AND original = passed.finding;
