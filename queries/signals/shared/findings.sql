-- One finding for each type at a page and element. It is certain if any of its incidents is.
CREATE TABLE findings AS
WITH gathered AS (
    SELECT
        run_id, finding_id, type, min(page) AS page, element, count(DISTINCT session_id) AS affected,
        bool_or(certain) AS certain, min(fingerprint) AS fingerprint,
        first(detail ORDER BY NOT evidence.certain, detail) AS detail,
        list_distinct(flatten(list_transform(
            list_distinct(list(spellings) FILTER (spellings IS NOT NULL)),
            lambda cell: if(
                regexp_matches(cell, '^\[\s*["\]]') AND json_valid(cell), json_extract_string(cell, '$[*]'), [cell]
            )
        ))) AS names
    FROM evidence
    GROUP BY run_id, finding_id, type, element
)
SELECT
    run_id, finding_id, type, page, element,
    CASE type
        WHEN 'rage_click' THEN if(
            certain,
            'Clicked again and again, and the page did not answer',
            'Clicked again and again; whether the page answered is not known'
        )
        WHEN 'dead_click' THEN if(certain, 'A click had no visible effect', 'Nothing was seen to follow a click, but it may have worked')
        WHEN 'dead_input' THEN 'The field did not take the value'
        WHEN 'error_click' THEN 'An uncaught error followed a step'
        WHEN 'error_page' THEN 'The page loaded with an error status'
        WHEN 'findability_gap' THEN 'Gave up without arriving on this page'
        WHEN 'confusion_topology' THEN 'Came back to this page again and again'
        WHEN 'covered_control' THEN if(
            certain, 'Something that does not show took the press', 'Something that may not show took the press'
        )
        WHEN 'unreachable_control' THEN 'No scrolling brought the control into view'
        WHEN 'failed_request' THEN 'A request failed'
        WHEN 'slow_answer' THEN if(
            certain, 'The answer took over 5 seconds, with no sign of progress', 'The answer took over 5 seconds'
        )
        WHEN 'broken_image' THEN 'The picture did not load'
        WHEN 'abandoned_step' THEN 'Gave up at a step'
    END || coalesce(': ' || detail, '') AS summary,
    affected,
    if(certain, 'certain', 'possible') AS certainty,
    fingerprint,
    if(len(names) > 0, to_json(list_sort(names))::VARCHAR, NULL) AS spellings
FROM gathered;
