-- Whether the populations that were shown a defect are different detectors. Those that name different tools,
-- or that leave different kinds of record, are never samples of one, whatever study.toml says.
CREATE TABLE rivalry AS
WITH traits AS (
    SELECT
        -- A word that runs on into digits may be a commit.
        min(nullif(regexp_extract(lower(detector_version), '^([a-z][a-z_-]+)(?:[^a-z0-9]|$)', 1), '')) AS tool,
        CASE
            WHEN bool_or(run_id IN (SELECT run_id FROM tested)) THEN true
            WHEN bool_or(usable_sessions > 0 OR run_id IN (SELECT run_id FROM raw_findings WHERE type <> 'test_failed'))
                THEN false
        END AS is_suite,
        CASE WHEN bool_or(usable_sessions > 0) THEN false WHEN bool_or(has_scanned) THEN true END AS is_scanner
    FROM runs
    GROUP BY population
    HAVING NOT bool_and(is_control)
)
SELECT
    count(*) > 1 AND (
        (SELECT populations = 'detectors' FROM analysis)
        OR greatest(count(DISTINCT tool), count(DISTINCT is_suite), count(DISTINCT is_scanner)) > 1
    ) AS rivals
FROM traits;
