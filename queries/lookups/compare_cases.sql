-- The share of each case that each population noticed, as ruled. A case is one defect in one pairing.
-- `detector` numbers the populations as compare_detectors.sql does.
WITH detectors AS (
    SELECT population, min(run) AS detector FROM runs GROUP BY population
)
SELECT detector, position AS defect, dense_rank() OVER (ORDER BY position, pairing) - 1 AS "case", 1 - missed AS noticed
FROM shares
JOIN defects USING (defect_id)
JOIN detectors ON detectors.population IS NOT DISTINCT FROM shares.population
WHERE ruled AND missed IS NOT NULL;
