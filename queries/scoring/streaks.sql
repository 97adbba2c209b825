-- Each unbroken series of valid clicks on one element that the page isn't known to have answered. It is
-- a streak for a signal once `clicks` reaches that signal's `streak`. queries/signals/rage_click.sql
-- draws the same series.
CREATE VIEW streaks AS
WITH stepped AS (
    SELECT
        run_id, session_id, seq, page, element, spellings, state, changed,
        action = 'click' AND element IS NOT NULL
            AND coalesce(NOT changed, to_page = page, true) AS unanswered
    FROM events WHERE valid
),
linked AS (
    SELECT
        run_id, session_id, seq, page, element, spellings, unanswered,
        lag(unanswered) OVER session
            AND lag(element) OVER session = element
            AND lag(page) OVER session IS NOT DISTINCT FROM page
            AND coalesce(lag(spellings) OVER session = spellings, true)
            AND coalesce(NOT lag(changed) OVER session, lag(state) OVER session IS NOT DISTINCT FROM state) AS continues
    FROM stepped
    WINDOW session AS (PARTITION BY run_id, session_id ORDER BY seq)
),
numbered AS (
    SELECT *, count_if(continues IS NOT true) OVER (PARTITION BY run_id, session_id ORDER BY seq) AS series
    FROM linked WHERE unanswered
)
SELECT
    run_id, session_id, page, element, min(seq) AS first_seq, max(seq) AS last_seq, count(*) AS clicks,
    min(spellings) AS spellings
FROM numbered
GROUP BY run_id, session_id, page, element, series;
