-- How the reruns of one defect, population and pairing came out, once as frozen and once as `ruled`.
-- The shares are of the fair tries, and are null where there was none.
CREATE VIEW shares AS
WITH both_ways AS (
    SELECT *, unnest([false, true]) AS ruled, unnest([outcome, outcome_as_ruled]) AS part
    FROM counted_verdicts JOIN (SELECT run, exposed FROM runs) USING (run)
)
SELECT
    ruled, defect_id, population, pairing,
    avg((part = 'element')::INTEGER) AS on_element,
    avg((part = 'page')::INTEGER) AS on_page,
    avg((part = 'elsewhere')::INTEGER) AS elsewhere,
    avg((part = 'no_effect')::INTEGER) AS no_effect,
    avg((NOT is_noticed(part))::INTEGER) AS missed,
    bool_or(reason IN ('not_exposed', 'no_page', 'unlocatable') AND exposed IS false) AS unexposed,
    bool_or(needs_second_control AND NOT is_noticed(part)) AS unsettled
FROM both_ways
GROUP BY ALL;
