-- Where the findings of runs with a control point, with a row for each spelling of the element, as a `key`.
-- The spellings of a defect's element all have the key of its first. A finding with no site has no page.
-- Only scoring reads what is TEMP, so no time goes to storing it.
CREATE TEMP TABLE places AS
WITH numbered AS (
    SELECT finding, run, type, fingerprint, affected, counted
    FROM weighed_findings ANTI JOIN discards USING (finding) WHERE control_set IS NOT NULL
),
spelled AS (
    SELECT numbered.*, session_id, page, element, unnest(coalesce(spelling_keys, [''])) AS spelling
    FROM numbered LEFT JOIN (SELECT finding, session_id, page, element, spelling_keys FROM sites) USING (finding)
),
planted AS (
    SELECT DISTINCT page, unnest(spelling_keys) AS spelling, spelling_keys[1] AS first_spelling FROM defects
),
keyed AS NOT MATERIALIZED (
    SELECT spelled.*, coalesce(first_spelling, spelling) AS key FROM spelled LEFT JOIN planted USING (page, spelling)
)
SELECT finding, run, type, fingerprint, counted, page, element, key, coalesce(affected, 1) AS support
FROM keyed WHERE session_id IS NULL
UNION ALL
SELECT finding, run, type, fingerprint, counted, page, unnest(list(DISTINCT element)), key, count(DISTINCT session_id)
FROM keyed WHERE session_id IS NOT NULL
GROUP BY finding, run, type, fingerprint, counted, page, key;
