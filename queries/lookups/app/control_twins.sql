-- The findings of the control runs $runs that are like the finding $finding: they have its type and one of its
-- sites (or like it, none). Where both have a fingerprint, that and the page decide instead.
-- The range of runs only spares reading the rest.
WITH own AS (
    SELECT DISTINCT page, element FROM sites WHERE finding = $finding
),
of_its_type AS (
    SELECT finding, page, element FROM sites WHERE type = $type AND run BETWEEN $first_run AND $last_run
),
candidates AS (
    SELECT finding, run, run_id, finding_id, summary, page, fingerprint FROM findings
    WHERE class = 'control' AND type = $type AND run BETWEEN $first_run AND $last_run AND run IN (SELECT unnest($runs))
),
at_its_site AS (
    SELECT finding FROM of_its_type AS site
    SEMI JOIN own ON own.page = site.page AND own.element IS NOT DISTINCT FROM site.element
    WHERE $has_sites
    UNION ALL
    SELECT finding FROM candidates ANTI JOIN of_its_type USING (finding) WHERE NOT $has_sites
)
SELECT run_id, arg_min(finding_id, finding) AS finding_id, arg_min(summary[:300], finding) AS summary
FROM candidates
WHERE CASE
    WHEN fingerprint IS NULL OR $fingerprint::VARCHAR IS NULL THEN finding IN (SELECT finding FROM at_its_site)
    ELSE fingerprint = $fingerprint AND page IS NOT DISTINCT FROM $page
END
GROUP BY run, run_id
ORDER BY run;
