-- The verdicts that count as missed once ruled, with what might explain each.
WITH suites AS (
    SELECT population, min(run) AS run FROM runs
    WHERE run_id IN (SELECT run_id FROM tested UNION SELECT run_id FROM findings WHERE type = 'test_failed')
    GROUP BY population
)
SELECT
    run_id, verdict.defect_id, verdict.population, verdict.pairing, reason, support, needed_support,
    noticed AS overturned, needs_second_control, list_contains(caveats, 'needs_review') AS needs_review,
    closest_test, suites.run IS NOT NULL AS ran_tests,
    verdict.run IN (
        SELECT run FROM findings WHERE type = 'test_failed' AND class IN ('false_positive', 'unchecked') AND certainty = 'certain'
    ) AS failed_tests,
    (verdict.run, verdict.defect_id) IN (SELECT (run, defect_id) FROM findings WHERE class = 'near_miss') AS came_near
FROM counted_verdicts AS verdict JOIN runs USING (run_id)
LEFT JOIN suites ON suites.population IS NOT DISTINCT FROM verdict.population
WHERE NOT noticed_as_ruled
ORDER BY verdict.run;
