-- Each population that was shown a defect, numbered by its first run, with counts of its findings.
-- Without a control, no finding can be called a false positive: the count is then null, not 0.
WITH by_run AS (
    SELECT
        run,
        count(*) FILTER (class = 'false_positive') AS false_positives,
        count(*) FILTER (class = 'side_effect') AS side_effects,
        count(*) FILTER (class = 'unchecked') AS unchecked,
        count(*) FILTER (class = 'control') AS control_findings,
        count(*) FILTER (call IN ('confirmed', 'pre_existing')) AS called_real,
        count(*) FILTER (call = 'false_alarm') AS called_false,
        count(*) FILTER (call IN ('unsure', 'disputed')) AS undecided,
        count(*) FILTER (call IS NULL) AS uncalled
    FROM ruled_findings
    WHERE class <> 'discarded'
    GROUP BY run
)
SELECT
    min(run) AS detector, population,
    count(*) FILTER (is_control AND status = 'ok') AS controls,
    if(bool_or(NOT is_control AND control_set IS NOT NULL), coalesce(sum(false_positives), 0), NULL) AS false_positives,
    if(controls > 0, coalesce(sum(control_findings) FILTER (status = 'ok'), 0), NULL) AS control_findings,
    coalesce(sum(COLUMNS('^(side_effects|unchecked|called_real|called_false|undecided|uncalled)$')), 0)
FROM runs LEFT JOIN by_run USING (run)
WHERE copy_of IS NULL
GROUP BY population
HAVING NOT bool_and(is_control)
ORDER BY detector;
