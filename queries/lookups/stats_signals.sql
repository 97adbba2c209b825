-- Each signal's record with a defect that expects it and without one, for at most $limit signals.
WITH reported AS (
    SELECT type, population, count(*) AS findings FROM findings GROUP BY ALL
),
types AS (
    SELECT type, any_value(level) AS level, coalesce(sum(findings), 0)::BIGINT AS findings, count(*) OVER () AS total
    FROM reported FULL JOIN signals USING (type)
    GROUP BY type
    ORDER BY type NOT IN (SELECT unnest(expects) FROM defects), findings DESC, type
    LIMIT $limit
),
able AS (
    -- Among different detectors, a signal is held against only those that ever report it.
    SELECT type, population
    FROM types, (SELECT DISTINCT population FROM runs), analysis
    WHERE populations = 'samples' OR findings = 0
    UNION
    SELECT type, population FROM reported SEMI JOIN types USING (type)
),
expected AS (
    SELECT type, defect_id, page, spelling_keys AS elements
    FROM types JOIN defects ON len(expects) = 0 OR list_contains(expects, type)
    WHERE locatable
),
chances AS (
    SELECT type, sum(scored)::BIGINT AS chances
    FROM (SELECT defect_id, population, count(*) AS scored FROM verdicts WHERE is_scored(verdict) AND copy_of IS NULL GROUP BY ALL) AS counted
    JOIN expected USING (defect_id)
    SEMI JOIN able ON able.type = expected.type AND able.population IS NOT DISTINCT FROM counted.population
    GROUP BY type
),
landed AS (
    SELECT type, count(DISTINCT (run, defect_id)) AS landed
    FROM distinct_landings JOIN verdicts USING (run, defect_id)
    WHERE expected AND is_scored(verdict) AND copy_of IS NULL
    GROUP BY type
),
alike AS (
    SELECT min(run) AS run, population, count(*) AS size FROM runs WHERE status = 'ok' AND copy_of IS NULL GROUP BY defect_id, population
),
filled AS (
    -- Runs with a defect at every place of the signal leave it nowhere to fire without one.
    SELECT type, run
    FROM alike JOIN arms USING (run) JOIN expected USING (defect_id)
    JOIN (SELECT type, count(DISTINCT (page, elements)) AS places FROM expected GROUP BY type) USING (type)
    GROUP BY type, run, places
    HAVING count(DISTINCT (page, elements)) = places
),
looked AS (
    SELECT able.type, sum(size)::BIGINT AS runs, coalesce(sum(size) FILTER (filled.run IS NULL), 0)::BIGINT AS open_runs
    FROM able
    JOIN alike ON alike.population IS NOT DISTINCT FROM able.population
    LEFT JOIN filled ON filled.type = able.type AND filled.run = alike.run
    GROUP BY able.type
),
loose AS (
    SELECT * FROM strays SEMI JOIN types USING (type) WHERE run IN (SELECT run FROM runs WHERE status = 'ok' AND copy_of IS NULL)
),
seeded AS (
    SELECT DISTINCT target, type, page, elements
    FROM (SELECT DISTINCT target, defect_id FROM verdicts) JOIN expected USING (defect_id)
),
at_places AS (
    SELECT loose.type, count(DISTINCT run) AS at_a_place
    FROM loose
    SEMI JOIN seeded ON seeded.type = loose.type AND seeded.page = loose.page
        AND seeded.target IS NOT DISTINCT FROM loose.target AND closeness(loose.spelling_keys, elements) > 0
    GROUP BY ALL
),
anywhere AS (
    SELECT type, count(DISTINCT run) AS anywhere FROM loose GROUP BY type
)
SELECT
    type, coalesce(level, 'element') AS level, total,
    coalesce(COLUMNS('^(landed|chances|at_a_place|open_runs|anywhere|runs)$'), 0)
FROM types
LEFT JOIN landed USING (type)
LEFT JOIN chances USING (type)
LEFT JOIN at_places USING (type)
LEFT JOIN looked USING (type)
LEFT JOIN anywhere USING (type)
ORDER BY chances IS NULL, landed DESC NULLS LAST, findings DESC, type;
