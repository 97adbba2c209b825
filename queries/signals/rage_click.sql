-- `streak` clicks in a row on one element, which the page doesn't answer. There is no clock.
-- It is certain if that many are known to be unanswered: by `changed`, or else by an equal `state`.
WITH paired AS (
    SELECT
        *,
        lag(turn) OVER session = turn - 1
            AND lag(element) OVER session = element
            AND lag(page) OVER session IS NOT DISTINCT FROM page
            -- The rows of a list may share a name, and are then told apart by their other spellings.
            AND coalesce(lag(spellings) OVER session = spellings, true)
            AND coalesce(NOT lag(changed) OVER session, lag(state) OVER session IS NOT DISTINCT FROM state) AS repeats,
        lag(state) OVER session = state AS state_as_before
    FROM clicks
    WHERE element IS NOT NULL
    WINDOW session AS (PARTITION BY run_id, session_id ORDER BY turn)
),
numbered AS (
    SELECT *, count_if(repeats IS NOT true) OVER (PARTITION BY run_id, session_id ORDER BY turn) AS series
    FROM paired
)
SELECT
    run_id, session_id, min(seq) AS seq, page, element, min(spellings) AS spellings,
    count(*) FILTER (NOT changed OR state = next_state OR (repeats AND state_as_before)) >= getvariable('streak') AS certain
FROM numbered
GROUP BY run_id, session_id, series, page, element
HAVING count(*) >= getvariable('streak');
