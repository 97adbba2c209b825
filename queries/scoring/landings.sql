-- Every finding's sites that land on a defect.
CREATE VIEW landings AS
SELECT * FROM distinct_landings
UNION ALL
SELECT landed.* REPLACE (repeats.finding AS finding)
FROM distinct_landings AS landed JOIN repeats ON repeats.run = landed.run AND original = landed.finding;
