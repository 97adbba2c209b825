-- The population that the others are compared with: one row.
CREATE VIEW reference AS
SELECT coalesce(reference_population, (SELECT population FROM runs WHERE run = (SELECT min(run) FROM runs))) AS population
FROM analysis;
