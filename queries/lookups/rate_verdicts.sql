-- The verdicts that have a rate. Where not all can be shown, those with the lowest `priority` are:
-- the ones with a prediction, then in the order of the triage queue.
WITH unnamed AS (
    SELECT DISTINCT run, defect_id FROM distinct_passing WHERE NOT has_evidence
)
SELECT
    run_id, defect_id, dose, population, pairing, replicate, copy_of, unnamed.run IS NOT NULL AS lacks_evidence,
    row_number() OVER (ORDER BY copy_of IS NOT NULL, defect_id NOT IN (SELECT defect_id FROM ceilings), place) AS priority
FROM verdicts
JOIN defects USING (defect_id)
LEFT JOIN unnamed USING (run, defect_id)
WHERE is_scored(verdict) AND run_id IN (SELECT run_id FROM sessions)
ORDER BY position, min(run) OVER (PARTITION BY pairing), min(run) OVER (PARTITION BY population), run;
