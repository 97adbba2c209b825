-- What was found, by type, for a study that has no verdicts.
SELECT
    type, count(*) FILTER (certainty = 'certain') AS certain, count(*) FILTER (certainty = 'possible') AS possible,
    count(DISTINCT page) AS pages, arg_min(summary[:300], place) AS example
FROM findings
GROUP BY type
ORDER BY certain DESC, possible DESC, type
LIMIT 100;
