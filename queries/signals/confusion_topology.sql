-- A session that returns to a page `returns` times from other pages. The step that makes it so is cited.
-- People go back to a list for good reasons too, so it is never certain.
WITH moves AS (
    SELECT run_id, session_id, seq, last_page AS origin, page AS destination FROM steps
    WHERE page IS DISTINCT FROM last_page
    UNION ALL
    SELECT run_id, session_id, seq, coalesce(page, last_page), to_page FROM steps
    WHERE to_page IS NOT NULL
),
arrivals AS (
    SELECT run_id, session_id, seq, entered.page AS scored_page, destination
    FROM moves
    JOIN pages AS entered ON entered.written = destination
    LEFT JOIN pages AS departed ON departed.written = origin
    WHERE entered.page IS DISTINCT FROM departed.page
)
SELECT run_id, session_id, min(seq, getvariable('returns') + 1)[-1] AS seq, min(destination) AS page, false AS certain
FROM arrivals
GROUP BY run_id, session_id, scored_page
HAVING count(*) > getvariable('returns');
