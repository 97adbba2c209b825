-- The pages of each run's events, and whether a usable session had a valid event there or one that led there.
CREATE TABLE arrivals AS
WITH moves AS (
    SELECT run_id, page, to_page, bool_or(valid AND unusable.session_id IS NULL) AS arrived
    FROM raw_events
    LEFT JOIN (SELECT run_id, session_id FROM sessions WHERE NOT usable) AS unusable USING (run_id, session_id)
    GROUP BY ALL
),
visited AS (
    SELECT run_id, page AS written, arrived FROM moves
    UNION ALL
    SELECT run_id, to_page, arrived FROM moves WHERE to_page IS NOT NULL
)
SELECT run_id, page, bool_or(arrived) AS arrived
FROM visited LEFT JOIN pages USING (written)
GROUP BY ALL;
