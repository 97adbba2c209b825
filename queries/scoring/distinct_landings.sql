-- Sites that land on a defect: a run's own defects, and for a control those of the runs that it controls.
-- `obstacle` says why a landing doesn't count. `held_back` is null where the controls don't have the site.
CREATE TABLE distinct_landings AS
WITH compared AS (
    SELECT DISTINCT control_set, arms.defect_id FROM arms JOIN runs USING (run)
),
exposed AS (
    SELECT run, defect_id, true AS planted FROM arms
    UNION
    SELECT run, defect_id, false FROM compared JOIN controls USING (control_set)
),
originals AS (
    SELECT * FROM sites ANTI JOIN repeats USING (finding)
),
landed AS (
    SELECT
        finding, site.run, defect_id, planted, type, session_id, site.page, site.element, affected, counted,
        closeness(site.spelling_keys, defects.spelling_keys) AS closeness,
        len(expects) = 0 OR list_contains(expects, type) AS expected
    FROM exposed
    JOIN defects USING (defect_id)
    JOIN originals AS site ON site.run = exposed.run AND site.page = defects.page
    UNION ALL
    SELECT finding, run, exposed.defect_id, planted, type, NULL, NULL, NULL, affected, counted, 1, true
    FROM exposed
    SEMI JOIN defects ON defects.defect_id = exposed.defect_id AND by_name
    JOIN weighed_findings USING (run)
    WHERE type = exposed.defect_id AND page IS NULL AND finding NOT IN (SELECT finding FROM evidence)
)
SELECT
    landed.*,
    CASE
        WHEN NOT expected THEN 'wrong_type'
        WHEN closeness = 1 AND NOT page_signals THEN 'page_only'
        WHEN NOT counted THEN 'possible'
    END AS obstacle,
    obstacle IS NULL AS counts,
    held_back
FROM landed
LEFT JOIN known_sites AS known ON known.finding = landed.finding
    AND known.page IS NOT DISTINCT FROM landed.page AND known.element IS NOT DISTINCT FROM landed.element
CROSS JOIN criterion
WHERE closeness > 0;
