-- How many clicks make a streak on each defect that can have one.
CREATE VIEW streak_lengths AS
SELECT defect_id, min(streak) AS streak
FROM defects JOIN signals ON len(expects) = 0 OR list_contains(expects, type)
WHERE element IS NOT NULL AND streak IS NOT NULL
GROUP BY defect_id;
