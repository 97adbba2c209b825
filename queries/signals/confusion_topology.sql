-- A session that returns to a page `returns` times from other pages. The step that makes it so is cited.
-- People go back to a list for good reasons too, so it is never certain.
WITH candidates AS (
    SELECT session FROM arrivals GROUP BY session, hash(page) HAVING count(*) > getvariable('returns')
),
entries AS (
    SELECT * FROM arrivals SEMI JOIN candidates USING (session)
    QUALIFY page IS DISTINCT FROM lag(page) OVER (PARTITION BY session ORDER BY seq, half)
),
loops AS (
    SELECT session, list_sort(list(seq))[getvariable('returns') + 1] AS seq, min(written) AS written
    FROM entries
    GROUP BY session, page
    HAVING count(*) > getvariable('returns')
)
SELECT run_id, session_id, loops.seq, written AS page, false AS certain
FROM loops JOIN endings USING (session);
