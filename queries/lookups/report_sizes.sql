-- The study's size and cost. Costs are added in a fixed order, so that the sum is always the same.
SELECT
    (SELECT count(*) FROM runs) AS runs,
    (SELECT count(*) FROM defects) AS defects,
    (SELECT count(element) FROM defects) AS defects_with_element,
    (SELECT count(*) FROM findings) AS findings,
    (SELECT count(*) FROM findings WHERE class = 'false_positive') AS false_positives,
    (SELECT count(*) FROM sessions) AS sessions,
    (SELECT count(*) FROM sessions WHERE usable) AS usable_sessions,
    (SELECT list_sum(list(cost ORDER BY run)) FROM runs) AS cost,
    (SELECT count(cost) FROM runs) AS runs_with_cost;
