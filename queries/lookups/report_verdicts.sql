-- The verdicts that count, in the order of the report's grids: by defect, then by pairing, the reference population first.
SELECT
    run_id, defect_id, verdict.population, pairing, verdict, basis, scoreable, shown_caveats, doubts, call, as_ruled,
    outcome, outcome_as_ruled, implied, noticed,
    verdict.population IS NOT DISTINCT FROM reference.population AS is_reference,
    min(run) OVER (PARTITION BY verdict.population) AS population_order
FROM counted_verdicts AS verdict
JOIN (SELECT defect_id, position FROM defects) USING (defect_id)
CROSS JOIN reference
ORDER BY position, min(run) OVER (PARTITION BY pairing), run;
