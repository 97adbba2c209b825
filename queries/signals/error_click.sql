-- A step that an uncaught error followed. With no element to blame, it is on the page that the step led to.
SELECT
    run_id, session_id, seq, if(element IS NULL, coalesce(to_page, page), page) AS page, element, spellings,
    true AS certain
FROM usable_events
WHERE page_error IS NOT NULL;
