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
    -- What a rate counts: scored verdicts, and in them the sessions that reached the defect, if that is known.
    count(*) FILTER (scored AND reached IS NOT false) AS exposed,
    count(*) FILTER (scored AND reached IS NOT false AND caught) AS exposed_caught
FROM encounters
JOIN (
    SELECT run_id, defect_id, run, population, pairing, is_scored(verdict) AS scored FROM verdicts
) USING (run_id, defect_id)
JOIN (SELECT defect_id, position FROM defects) USING (defect_id)
WHERE planted
GROUP BY run_id, defect_id, population, pairing, archetype, position, run
ORDER BY position, run, archetype;
