-- Every counted finding's support for a defect, and whether it passes.
CREATE VIEW support AS
SELECT * FROM distinct_support WHERE counted
UNION ALL
SELECT weighed.* REPLACE (repeats.finding AS finding)
FROM distinct_support AS weighed JOIN repeats ON repeats.run = weighed.run AND original = weighed.finding
WHERE counted;
