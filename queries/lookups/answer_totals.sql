-- Each population's figures, in the order of the runs, and those of all pooled. Rounding makes equal sums equal.
WITH totals AS (
    SELECT
        ruled, pooled, population,
        round(coalesce(sum(COLUMNS('^(on_element|on_page|elsewhere|no_effect|missed)$')), 0), 9),
        count_if(COLUMNS('^(planted|untried|not_exposed|unsettled)$'))::INTEGER
    FROM defect_shares
    GROUP BY ruled, pooled, population
)
SELECT totals.*
FROM totals
LEFT JOIN (SELECT population AS name, min(run) AS first_run FROM runs GROUP BY ALL) ON name IS NOT DISTINCT FROM population
ORDER BY first_run;
