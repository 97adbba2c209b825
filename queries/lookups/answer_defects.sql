-- Each defect's figures, $pooled or for each population, with the runs that hold it.
WITH held AS (
    SELECT defect_id AS held_id, if($pooled, NULL, population) AS name, list(run_id ORDER BY run) AS run_ids, min(run) AS first_run
    FROM verdicts GROUP BY ALL
)
SELECT
    ruled, defect_id, population, run_ids,
    round(coalesce(COLUMNS('^(on_element|on_page|elsewhere|no_effect|missed)$'), 0), 9),
    COLUMNS('^(planted|untried|not_exposed|unsettled)$')::INTEGER
FROM defect_shares
JOIN held ON held_id = defect_id AND name IS NOT DISTINCT FROM population
JOIN (SELECT defect_id, position FROM defects) USING (defect_id)
WHERE pooled = $pooled
ORDER BY position, first_run;
