-- A click with no visible effect. Where only an equal `state` shows that, it is merely possible.
SELECT run_id, session_id, seq, page, element, spellings, changed IS NOT NULL AS certain
FROM steps
WHERE is_suspect AND (NOT changed OR state_stays);
