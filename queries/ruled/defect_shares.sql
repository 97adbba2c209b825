-- The same for each defect, whose pairings weigh alike: within each population, and `pooled` over them all.
CREATE VIEW defect_shares AS
SELECT
    ruled, defect_id, population, grouping(population) = 1 AS pooled,
    avg(COLUMNS('^(on_element|on_page|elsewhere|no_effect|missed)$')),
    count(missed) > 0 AS planted,
    NOT planted AS untried,
    NOT planted AND bool_or(unexposed) AS not_exposed,
    bool_or(unsettled) IS true AS unsettled
FROM shares
GROUP BY GROUPING SETS ((ruled, defect_id, population), (ruled, defect_id));
