-- One finding for each type at a page and element. It is certain if any of its incidents is.
CREATE TABLE findings AS
WITH gathered AS (
    SELECT
        run_id, finding_id, type, min(page) AS page, element, count(DISTINCT session_id) AS affected,
        bool_or(certain) AS certain,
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
    END AS summary,
    affected,
    if(certain, 'certain', 'possible') AS certainty,
    if(len(names) > 0, to_json(list_sort(names))::VARCHAR, NULL) AS spellings
FROM gathered;
