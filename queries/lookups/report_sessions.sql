-- The usable sessions behind each verdict, counted for each archetype. A count is null where the run can't tell.
SELECT
    run_id, defect_id, population, pairing, archetype,
    count(*) AS usable,
    sum(arrived::INTEGER)::BIGINT AS arrived,
    sum(reached::INTEGER)::BIGINT AS reached,
    sum(caught::INTEGER)::BIGINT AS caught,
    sum(qualifying::INTEGER)::BIGINT AS qualifying,
    sum(if(qualifying, caught, qualifying)::INTEGER)::BIGINT AS qualifying_caught,
    sum(masked::INTEGER)::BIGINT AS masked,
    -- What a rate counts. A defect with a hit whose sessions are unknown has none, or only its misses would count.
    count(*) FILTER (rated AND exposed) AS exposed,
    count(*) FILTER (rated AND caught) AS exposed_caught
FROM gathered_encounters
JOIN (
    SELECT
        run_id, defect_id, run, population, pairing,
        is_scored(verdict) AND defect_id NOT IN (SELECT defect_id FROM distinct_passing WHERE NOT has_evidence) AS rated
    FROM verdicts WHERE copy_of IS NULL
) USING (run_id, defect_id)
JOIN (SELECT defect_id, position FROM defects) USING (defect_id)
WHERE planted
GROUP BY run_id, defect_id, population, pairing, archetype, position, run
ORDER BY position, run, archetype;
