-- Whether each other population agrees with the reference, for each defect and pairing scored in both.
CREATE VIEW survival AS
WITH sides AS (
    SELECT defect_id, pairing, population, bool_or(verdict = 'hit') AS hit
    FROM verdicts WHERE is_scored(verdict) GROUP BY ALL
),
original AS (
    SELECT sides.* FROM sides JOIN reference ON sides.population IS NOT DISTINCT FROM reference.population
)
SELECT
    other.defect_id, other.pairing, other.population,
    CASE
        WHEN original.hit AND other.hit THEN 'survived'
        WHEN original.hit THEN 'lost'
        WHEN other.hit THEN 'gained'
        ELSE 'absent'
    END AS result
FROM original
JOIN sides AS other ON other.defect_id = original.defect_id
    AND other.pairing IS NOT DISTINCT FROM original.pairing
    AND other.population IS DISTINCT FROM original.population;
