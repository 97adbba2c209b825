-- A click with no visible effect. Where only an equal `state` shows that, it is merely possible.
SELECT run_id, session_id, seq, page, element, spellings, changed IS NOT NULL AS certain
FROM clicks
WHERE NOT changed OR (state = next_state AND coalesce(page = next_page, true));
