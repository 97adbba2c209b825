-- Each page as it is written anywhere in the study, and the page that it is scored as.
CREATE TABLE pages AS
WITH written AS (
    SELECT page FROM raw_defects
    UNION SELECT DISTINCT page FROM raw_findings
    UNION SELECT DISTINCT page FROM raw_evidence
    UNION SELECT DISTINCT page FROM raw_events
    UNION SELECT DISTINCT to_page FROM raw_events
    UNION SELECT DISTINCT goal_page FROM raw_sessions
    UNION SELECT DISTINCT page FROM raw_scanned
),
plain AS (
    SELECT page AS written, plain_page(page) AS plain FROM written WHERE page IS NOT NULL
),
aliases AS (
    SELECT plain_page(alias) AS plain, min(plain_page(page)) AS page FROM page_aliases GROUP BY ALL
),
aliased AS (
    SELECT written, plain, coalesce(aliases.page, plain) AS page FROM plain LEFT JOIN aliases USING (plain)
),
routed AS (
    SELECT page, arg_min(route, position) AS route
    FROM (SELECT DISTINCT page FROM aliased)
    JOIN page_routes ON regexp_full_match(page, pattern)
    GROUP BY page
)
SELECT written, plain, coalesce(route, page) AS page FROM aliased LEFT JOIN routed USING (page);
