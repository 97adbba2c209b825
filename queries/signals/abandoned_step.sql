-- A session gave up at a step of its goal. That may be its own fault, so only a control can make it count.
SELECT
    run_id, session_id, seq, coalesce(to_page, page) AS page, abandoned_step AS fingerprint,
    abandoned_step AS detail, false AS certain
FROM attempts
WHERE abandoned_step IS NOT NULL;
