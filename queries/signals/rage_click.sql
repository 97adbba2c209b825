-- `streak` clicks in a row on one element, which the page doesn't answer. There is no clock.
-- It is certain if that many are known to be unanswered: by `changed`, or else by an equal `state`.
-- The first click is cited. queries/scoring/streaks.sql draws the same series.
WITH numbered AS (
    SELECT
        run_id, session_id, seq, page, element, spellings,
        NOT changed OR (NOT is_doubted AND (state_stays OR (repeats AND state_as_before))) AS is_known,
        sum((repeats IS NOT true)::INTEGER) OVER (ROWS UNBOUNDED PRECEDING) AS series
    FROM stored_steps
    WHERE is_suspect AND element IS NOT NULL
)
SELECT
    run_id, session_id, min(seq) AS seq, page, element, min(spellings) AS spellings,
    count(*) FILTER (is_known) >= getvariable('streak') AS certain
FROM numbered ANTI JOIN unusable USING (run_id, session_id)
GROUP BY run_id, session_id, series, page, element
HAVING count(*) >= getvariable('streak');
