-- A session's events. `on_element` marks those on the element of the defect, which may be null.
SELECT
    seq, time, action, page, element, state, valid, to_page, changed, page_error, http_status, agent_note,
    screenshot, failure, doubt, obstacle, failed_request, abandoned_step, mistaken,
    coalesce(silent_ms > 5000, false) AS is_slow, broken_images IS NOT NULL AS broken_images,
    coalesce(
        same_element(
            spelling_keys(element, spellings), (SELECT spelling_keys FROM defects WHERE defect_id = $defect_id)
        ),
        false
    ) AS on_element
FROM events
WHERE run_id = $run_id AND session_id = $session_id
ORDER BY seq;
