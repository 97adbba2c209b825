-- Whether each other population repeats the reference's hit, for each defect and pairing scored in both.
-- It `hits` in so many of its `runs`, and takes at least half of them to have found the defect.
CREATE VIEW survival AS
WITH sides AS (
    SELECT defect_id, pairing, population, count(*) FILTER (verdict = 'hit') AS hits, count(*) AS runs
    FROM verdicts WHERE is_scored(verdict) AND copy_of IS NULL GROUP BY ALL
),
original AS (
    SELECT sides.* FROM sides JOIN reference ON sides.population IS NOT DISTINCT FROM reference.population
)
SELECT
    other.defect_id, other.pairing, other.population,
    CASE
        WHEN original.hits > 0 AND 2 * other.hits >= other.runs THEN 'survived'
        WHEN original.hits > 0 THEN 'lost'
        WHEN 2 * other.hits >= other.runs THEN 'gained'
        ELSE 'absent'
    END AS result,
    other.hits, other.runs
FROM original
JOIN sides AS other ON other.defect_id = original.defect_id
    AND other.pairing IS NOT DISTINCT FROM original.pairing
    AND other.population IS DISTINCT FROM original.population;
