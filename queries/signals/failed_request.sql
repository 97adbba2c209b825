-- A request that the step began failed. A status from 400 to 499 may be the right answer, as to a wrong password,
-- and so may 501, for a feature that is turned off.
SELECT
    run_id, session_id, seq, blamed_page AS page, element, spellings, failed_request AS detail,
    NOT regexp_matches(failed_request, '(^|[ :])(4\d\d|501)$') AS certain
FROM usable_events
WHERE failed_request IS NOT NULL;
