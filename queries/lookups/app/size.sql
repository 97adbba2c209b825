SELECT
    (SELECT count(*) FROM defects) AS defects, count(*) AS runs, coalesce(sum(findings), 0)::BIGINT AS findings,
    count(DISTINCT coalesce(population, '')) AS populations, count(DISTINCT coalesce(pairing, '')) AS pairings
FROM runs;
