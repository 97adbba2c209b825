-- Each page as it is written anywhere in the study, and the `page` that it is scored as.
-- `plain` depends on no setting, so rulings are anchored to it. `address` is `plain` decoded, without a session id and
-- with the query keys that study.toml keeps, before aliases and routes.
CREATE TABLE pages AS
WITH written AS (
    SELECT page FROM raw_defects
    UNION SELECT DISTINCT page FROM raw_findings
    UNION SELECT DISTINCT page FROM raw_evidence
    UNION SELECT DISTINCT page FROM raw_events
    UNION SELECT DISTINCT to_page FROM raw_events WHERE to_page IS NOT NULL
    UNION SELECT goal_page FROM raw_sessions WHERE goal_page IS NOT NULL
    UNION SELECT page FROM raw_scanned
    UNION SELECT unnest(further_places(also_at))[1] FROM raw_findings WHERE also_at IS NOT NULL
    UNION SELECT unnest([alias, page]) FROM page_aliases
),
split AS (
    SELECT
        page AS written,
        plain_page(page) AS plain,
        percent_decoded(plain_page(without_session(page))) AS path,
        CASE WHEN len(keep_query) > 0 THEN list_filter(
            list_transform(query_parts(page), lambda part: percent_decoded(replace(part, '+', ' '))),
            lambda part: list_contains(keep_query, query_key(part))
        ) END AS kept
    FROM written, page_settings
    WHERE page IS NOT NULL
),
addressed AS (
    SELECT written, plain, path, if(len(kept) > 0, '?' || array_to_string(list_sort(kept), '&'), '') AS query FROM split
),
aliases AS (
    SELECT source.path || source.query AS address, min((goal.path, goal.query)) AS goal
    FROM page_aliases
    JOIN addressed AS source ON source.written = alias
    JOIN addressed AS goal ON goal.written = page
    GROUP BY ALL
),
aliased AS (
    -- An alias of the whole address comes before one of its path, which leaves the query as it is.
    SELECT
        written, plain, path || query AS address,
        coalesce(whole.goal[1], of_path.goal[1], path) AS path,
        coalesce(whole.goal[2], nullif(of_path.goal[2], ''), query) AS query
    FROM addressed
    LEFT JOIN aliases AS whole ON whole.address = path || query
    LEFT JOIN aliases AS of_path ON of_path.address = path
),
routed AS (
    -- Each pattern is compiled again for each path, so the quick LIKE goes first.
    SELECT path, arg_min(route, position) AS route
    FROM (SELECT DISTINCT path FROM aliased), page_routes
    WHERE CASE WHEN path LIKE sketch THEN regexp_full_match(path, pattern) END
    GROUP BY path
)
SELECT written, plain, coalesce(route, path) || query AS page, address FROM aliased LEFT JOIN routed USING (path);
