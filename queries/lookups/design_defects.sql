-- Each defect with what decides whether it can be a hit: the clicks that make a streak on it, and whether
-- the signals that it expects are known, and can name an element.
WITH known AS (
    SELECT coalesce(list(type), []) AS types FROM (SELECT type FROM signals UNION SELECT type FROM findings)
),
vague AS (
    SELECT coalesce(list(type), []) AS types FROM signals WHERE level <> 'element'
)
SELECT
    defect_id, page, element, expects, dose, expected_miss, locatable, streak,
    element IS NULL OR (len(expects) > 0 AND list_has_all(vague.types, expects)) AS page_level_only,
    len(expects) = 0 OR list_has_any(known.types, expects) AS expects_known
FROM defects LEFT JOIN streak_lengths USING (defect_id), known, vague
ORDER BY position;
