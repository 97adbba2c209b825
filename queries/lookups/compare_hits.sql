-- Counts of each population's verdicts on each defect. `detector` is as in compare_detectors.sql.
WITH detectors AS (
    SELECT population, min(run) AS detector FROM runs GROUP BY population
)
SELECT
    detector, position AS defect,
    count(*) FILTER (verdict = 'hit') AS hits,
    count(*) FILTER (scoreable) AS scoreable,
    count(*) FILTER (basis = 'element') AS on_element,
    count(*) FILTER (as_ruled = 'hit') AS hits_as_ruled,
    count(*) FILTER (is_scoreable(as_ruled)) AS scoreable_as_ruled,
    count(*) FILTER (list_contains(caveats, 'not_scanned')) AS not_scanned,
    count(*) FILTER (list_contains(caveats, 'needs_review')) AS needs_review,
    count(*) FILTER (list_contains(caveats, 'in_baseline')) AS in_baseline,
    count(*) FILTER (NOT scoreable) AS unscored
FROM counted_verdicts AS verdicts
JOIN defects USING (defect_id)
JOIN detectors ON detectors.population IS NOT DISTINCT FROM verdicts.population
GROUP BY detector, position;
