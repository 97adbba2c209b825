-- The findings by which a run with one defect may have noticed it without locating it: certain ones that
-- make no hit, and that its controls don't have. One `counts` if it can't be noise.
CREATE TABLE alarms AS
WITH alone AS (
    SELECT run, runs.run_id, min(outcomes.defect_id) AS defect_id, pairing_set
    FROM outcomes JOIN runs USING (run)
    GROUP BY ALL
    HAVING count(*) = 1 AND bool_and(fair)
),
clean_runs AS (
    SELECT run_id, pairing_set, count(*) OVER (PARTITION BY pairing_set) AS total
    FROM runs WHERE is_control AND status = 'ok'
),
clean_tests AS (
    SELECT
        pairing_set, test AS fingerprint, bool_and(outcome = 'skipped') AS never_ran,
        count(DISTINCT run_id) FILTER (outcome = 'passed') = max(total) AS always_passed
    FROM tested JOIN clean_runs USING (run_id) GROUP BY ALL
),
clean_pages AS (
    SELECT pairing_set, page, bool_or(ok) AS looked_at FROM scanned JOIN clean_runs USING (run_id) GROUP BY ALL
),
other_pages AS (
    -- A control's silence says nothing of a page that it didn't look at.
    SELECT pairing_set, bool_or(page = '*' AND looked_at) AS looked_at FROM clean_pages GROUP BY ALL
),
decided AS (
    SELECT finding FROM support WHERE planted AND held_back
    UNION SELECT finding FROM passing
),
fresh AS (
    SELECT
        finding, run, run_id, defect_id, pairing_set, if(is_named_test(type, fingerprint), fingerprint, NULL) AS fingerprint,
        max(support) FILTER (places.page IS NULL OR coalesce(clean_pages.looked_at, other_pages.looked_at, true))
            AS support
    FROM places
    JOIN alone USING (run)
    ANTI JOIN known_sites AS known ON known.finding = places.finding
        AND known.page IS NOT DISTINCT FROM places.page AND known.element IS NOT DISTINCT FROM places.element
    LEFT JOIN clean_pages USING (pairing_set, page)
    LEFT JOIN other_pages USING (pairing_set)
    WHERE counted AND places.finding NOT IN (SELECT finding FROM decided)
    GROUP BY ALL
)
SELECT
    finding, run, fresh.run_id, finding_id, defect_id,
    coalesce(always_passed, false) OR coalesce(steady, false) AS counts,
    NOT counts AND coalesce(controls, 0) < 2 AS needs_second_control
FROM fresh
JOIN raw_findings ON raw_findings.rowid = finding
LEFT JOIN clean_tests ON clean_tests.pairing_set = fresh.pairing_set AND clean_tests.fingerprint = fresh.fingerprint
LEFT JOIN steadiness ON steadiness.pairing_set = fresh.pairing_set
CROSS JOIN criterion
WHERE always_passed OR (never_ran IS NOT true AND support >= needed_support(min_support, margin, 0))
ORDER BY run, finding;
