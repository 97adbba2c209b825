-- A click with no visible effect. With a `doubt`, or where only an equal `state` shows that, it is merely possible.
SELECT run_id, session_id, seq, page, element, spellings, changed IS NOT NULL AS certain
FROM steps
WHERE is_suspect AND (NOT changed OR is_doubted OR state_stays);
