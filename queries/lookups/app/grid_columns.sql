-- Each population, the reference first, with how many pairings have verdicts in it.
SELECT population, count(DISTINCT coalesce(pairing, '')) AS pairings
FROM verdicts
GROUP BY population
ORDER BY population IS DISTINCT FROM (SELECT population FROM reference), min(run);
