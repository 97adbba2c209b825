-- Each unbroken series of valid clicks on one element that the page isn't known to have answered.
-- queries/signals/rage_click.sql draws the same series.
--
-- Putting events in order is the dearest step of the statistics, so `only_seeded` keeps it to the runs
-- with a defect on which a streak can be made.
CREATE MACRO streaks(only_seeded) AS TABLE
WITH stepped AS (
    SELECT
        run_id, session_id, seq, pages.page, element, spellings, state, changed,
        -- As written, since going from /item/1 to /item/2 is an answer even where they are one route.
        action = 'click' AND element IS NOT NULL
            AND coalesce(NOT changed, to_page = raw_events.page, true) AS unanswered
    FROM raw_events
    SEMI JOIN (
        SELECT run_id FROM runs WHERE NOT only_seeded OR run IN (SELECT run FROM arms JOIN streak_lengths USING (defect_id))
    ) USING (run_id)
    LEFT JOIN pages ON pages.written = raw_events.page
    WHERE valid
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

-- Every run's series of unanswered clicks. One is a streak for a signal once `clicks` reaches its `streak`.
CREATE VIEW streaks AS
SELECT * FROM streaks(false);
