-- Each unbroken series of valid clicks with one page, element and state. It is a streak for a signal
-- once `clicks` reaches that signal's `streak`.
CREATE VIEW streaks AS
WITH numbered AS (
    SELECT
        run_id, session_id, seq, action, page, element, state,
        row_number() OVER (PARTITION BY run_id, session_id ORDER BY seq) AS turn
    FROM events WHERE valid
),
clicked AS (
    -- The two numberings keep step for as long as nothing else comes between.
    SELECT *, turn - row_number() OVER (PARTITION BY run_id, session_id, page, element, state ORDER BY seq) AS series
    FROM numbered WHERE action = 'click' AND element IS NOT NULL
)
SELECT run_id, session_id, page, element, min(seq) AS first_seq, max(seq) AS last_seq, count(*) AS clicks
FROM clicked
GROUP BY run_id, session_id, page, element, state, series;
