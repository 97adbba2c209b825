-- Sites that land on a defect: a run's own defects, and for a control those of the runs that it controls.
CREATE TABLE landings AS
WITH compared AS (
    SELECT DISTINCT control_set, arms.defect_id FROM arms JOIN runs USING (run)
),
exposed AS (
    SELECT run, defect_id, true AS planted FROM arms
    UNION
    SELECT run, defect_id, false FROM compared JOIN controls USING (control_set)
),
landed AS (
    SELECT
        finding, sites.run, defect_id, planted, type, session_id, sites.page, sites.element,
        closeness(sites.element, elements) AS closeness,
        len(expects) = 0 OR list_contains(expects, type) AS expected
    FROM exposed
    JOIN defects USING (defect_id)
    JOIN sites ON sites.run = exposed.run AND sites.page = defects.page
)
SELECT landed.*, expected AND (closeness = 2 OR page_signals) AS counts
FROM landed, criterion
WHERE closeness > 0;
