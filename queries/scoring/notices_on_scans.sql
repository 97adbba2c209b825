-- Scans that were merged, repeated or left out.
CREATE TABLE notices_on_scans AS
WITH scans AS (
    SELECT run_id, address, written, count(*) AS times
    FROM raw_scanned JOIN pages ON written = raw_scanned.page
    WHERE ok AND type IS NULL
    GROUP BY ALL
),
with_queries AS (
    SELECT address, written, list_sort(list_filter(query_parts(written), lambda part: part <> '')) AS parts FROM pages
),
suspects AS (
    -- Two addresses that one run scanned, or a defect's address that has a query and a finding's.
    SELECT min(written) AS one, max(written) AS other FROM scans GROUP BY run_id, address HAVING count(*) > 1
    UNION
    SELECT defect.written, max(other.written)
    FROM with_queries AS defect JOIN with_queries AS other USING (address)
    WHERE defect.written IN (SELECT page FROM raw_defects) AND len(defect.parts) > 0 AND defect.parts <> other.parts
        AND other.written IN (SELECT page FROM raw_findings UNION ALL SELECT page FROM raw_defects)
    GROUP BY ALL
),
compared AS (
    SELECT
        one, other,
        list_sort(list_distinct(list_transform(
            list_filter(a.parts || b.parts, lambda part: NOT (part IN a.parts AND part IN b.parts)),
            lambda part: percent_decoded(query_key(part))
        ))) AS keys
    FROM suspects JOIN with_queries AS a ON a.written = one JOIN with_queries AS b ON b.written = other
),
repeated AS (
    SELECT run_id, address, sum(times) AS times FROM scans
    GROUP BY ALL
    HAVING max(times) > 1 OR (min(written), max(written)) IN (SELECT (one, other) FROM compared WHERE len(keys) = 0)
)
(
    SELECT format(
        'The addresses ''{}'' and ''{}'' were merged, and are scored as one page. If they are different pages, put '
        'keep_query = {} under [pages] in study.toml.', one, other, to_json(keys)
    ) AS notice
    FROM compared WHERE len(keys) > 0 ORDER BY one, other LIMIT 1
)
UNION ALL (
    SELECT format(
        'Run ''{}'' scanned the page ''{}'' several times ({}), so its findings there may be counted more than '
        'once{}. Import each scan as a run of its own.', run_id, address, times, and_others(count(*) OVER (), 'page')
    )
    FROM repeated ORDER BY run_id, address LIMIT 1
)
UNION ALL
SELECT format(
    'The scanned table names the run ''{}''{}, which the runs table lacks, so those rows are ignored.',
    min(run_id), and_others(count(DISTINCT run_id), 'run')
)
FROM raw_scanned ANTI JOIN runs USING (run_id) HAVING count(*) > 0;
