-- Sites that land on a defect: a run's own defects, and for a control those of the runs that it controls.
-- `obstacle` says why a landing doesn't count.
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
)
SELECT
    landed.*,
    CASE
        WHEN NOT expected THEN 'wrong_type'
        WHEN closeness = 1 AND NOT page_signals THEN 'page_only'
        WHEN NOT counted THEN 'possible'
    END AS obstacle,
    obstacle IS NULL AS counts
FROM landed, criterion
WHERE closeness > 0;
