-- Findings and defects that plainly don't meet, so that every verdict of a population must be a miss.
CREATE TABLE notices_on_meeting AS
WITH planted AS (
    SELECT DISTINCT population, defects.page, expects
    FROM outcomes JOIN defects USING (defect_id) WHERE verdict <> 'not_scoreable'
),
found AS (
    SELECT DISTINCT population, type, page FROM pointers JOIN runs USING (run)
),
seen AS (
    SELECT population, page FROM found
    UNION SELECT population, page FROM scanned_pages JOIN runs USING (run_id)
    UNION SELECT population, page FROM arrivals JOIN runs USING (run_id)
),
unmet_pages AS (
    SELECT population, min(page) AS page
    FROM planted
    LEFT JOIN (SELECT population AS seen_by, page AS seen_page FROM seen)
        ON seen_by IS NOT DISTINCT FROM population AND seen_page = page
    GROUP BY population
    HAVING count(seen_page) = 0
),
longer_paths AS (
    SELECT min((found.page, planted.page)) AS example
    FROM found JOIN planted ON split_part(found.page, '/', -1) = split_part(planted.page, '/', -1)
    WHERE regexp_matches(found.page, '^(/|[A-Za-z]:/)') AND ends_with(found.page, '/' || planted.page)
    HAVING example IS NOT NULL
),
wanted AS (
    SELECT DISTINCT population, unnest(expects) AS type FROM planted
),
unmet_types AS (
    SELECT wanted.population, min(wanted.type) AS type
    FROM wanted
    LEFT JOIN (
        SELECT DISTINCT population, type FROM raw_findings JOIN runs USING (run_id)
    ) AS reported ON reported.population IS NOT DISTINCT FROM wanted.population AND reported.type = wanted.type
    GROUP BY wanted.population
    HAVING count(reported.type) = 0
)
SELECT format(
    'A finding is on ''{}'' and a defect on ''{}'', which are scored as different pages. {}', example[1], example[2],
    if(
        example[1] = '/' || example[2],
        'Write the defect''s page with its leading slash, or import with --root / to make the paths relative.',
        format('To make the paths relative, import each report with its own root, such as --root {}.', left(example[1], -1 - length(example[2])))
    )
) AS notice
FROM longer_paths
UNION ALL
SELECT format(
    'No finding{} is on any defect''s page: a defect is on ''{}'', and the nearest finding on ''{}''. If those are '
    'one page, mend the defects table, import with --root or --page, or add an alias under [pages] in study.toml.',
    of_population(unmet.population), unmet.page,
    arg_max(found.page, (jaro_similarity(lower(found.page[-200:]), lower(unmet.page[-200:])), found.page))
)
FROM unmet_pages AS unmet JOIN found ON found.population IS NOT DISTINCT FROM unmet.population
WHERE NOT EXISTS (FROM longer_paths)
GROUP BY unmet.population, unmet.page
UNION ALL
SELECT format(
    'No finding{} has a type that a defect expects: a defect expects ''{}'', and the nearest type is ''{}''. If the '
    'detector has its own names, add them to expects in the defects table, or leave that empty to take any type.',
    of_population(unmet.population), unmet.type,
    arg_max(found.type, (jaro_similarity(lower(found.type[:200]), lower(unmet.type[:200])), found.type))
)
FROM unmet_types AS unmet JOIN found ON found.population IS NOT DISTINCT FROM unmet.population
GROUP BY unmet.population, unmet.type;
