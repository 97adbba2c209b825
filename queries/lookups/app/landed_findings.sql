-- The findings of the runs in $runs that land on a defect, strongest first.
WITH landed AS (
    SELECT finding, max(closeness) AS closeness, arg_max_null(obstacle, closeness) AS obstacle
    FROM landings
    WHERE run BETWEEN list_min($runs) AND list_max($runs) AND list_contains($runs, run) AND defect_id = $defect_id
    GROUP BY finding
),
weighed AS (
    SELECT finding, support, passes, has_evidence, counts_sessions FROM support
    WHERE run BETWEEN list_min($runs) AND list_max($runs) AND defect_id = $defect_id
)
SELECT
    run_id, finding_id, type, page, element, summary[:300] AS summary, class, basis_name(closeness) AS basis,
    certainty, findings.defect_id, obstacle, coalesce(support, 0) AS support, coalesce(passes, false) AS passes, has_evidence, counts_sessions
FROM landed
JOIN (FROM findings WHERE run BETWEEN list_min($runs) AND list_max($runs)) AS findings USING (finding)
LEFT JOIN weighed USING (finding)
ORDER BY passes DESC, obstacle IS NULL DESC, obstacle = 'wrong_type', closeness DESC, support DESC, finding;
