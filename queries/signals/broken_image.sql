-- A picture that is shown didn't load. The finding is on the picture, on the page that the step led to.
WITH pictures AS (
    SELECT
        run_id, session_id, seq, coalesce(to_page, page) AS page,
        -- A cell that is no list of lists is taken as one picture's name.
        unnest(coalesce(try(from_json(broken_images, '[["VARCHAR"]]')), [[broken_images]])) AS names
    FROM usable_events
    WHERE broken_images IS NOT NULL
)
SELECT
    run_id, session_id, seq, page, names[1] AS element,
    if(len(names) > 1, to_json(names[2:])::VARCHAR, NULL) AS spellings, true AS certain
FROM pictures;
