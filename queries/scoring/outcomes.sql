-- The verdict for each defect in each run, before its caveats.
CREATE TABLE outcomes AS
WITH best AS (
    SELECT run, defect_id, max(support) AS support, max(closeness) FILTER (passes) AS closeness
    FROM support GROUP BY ALL
),
in_controls AS (
    SELECT control_set, defect_id, max(support) AS control_support
    FROM best JOIN controls USING (run) GROUP BY ALL
)
SELECT
    run, run_id, arms.defect_id, population, pairing, replicate, target,
    CASE
        WHEN NOT locatable OR (margin > 0 AND runs.control_set IS NULL) THEN 'not_scoreable'
        WHEN status = 'failed' OR usable_sessions < min_sessions THEN 'short'
        WHEN closeness IS NOT NULL THEN 'hit'
        WHEN nobody_struggled THEN 'no_effect'
        ELSE 'miss'
    END AS verdict,
    if(verdict = 'hit', basis_name(closeness), NULL) AS basis,
    coalesce(best.support, 0) AS support,
    coalesce(control_support, 0) AS control_support
FROM arms
JOIN defects USING (defect_id)
LEFT JOIN best USING (run, defect_id)
JOIN runs USING (run)
LEFT JOIN in_controls ON in_controls.control_set = runs.control_set AND in_controls.defect_id = arms.defect_id
CROSS JOIN criterion;
