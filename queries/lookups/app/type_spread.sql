-- On how many pages each type behind a hit fires in its run.
SELECT type, count(DISTINCT page) AS pages
FROM sites
WHERE run = $run AND type IN (SELECT type FROM passing WHERE run = $run AND defect_id = $defect_id)
GROUP BY type
ORDER BY pages DESC, type;
