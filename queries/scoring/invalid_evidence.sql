-- Hits whose evidence sessions did something at the site, and all of it was malformed.
CREATE TABLE invalid_evidence AS
WITH cited AS (
    SELECT DISTINCT run, run_id, defect_id, session_id, page, sites.spelling_keys
    FROM distinct_passing
    JOIN distinct_landings AS landed USING (finding, run, defect_id)
    JOIN sites USING (finding, run, session_id, page)
    WHERE counts AND sites.element IS NOT DISTINCT FROM landed.element
),
done_there AS (
    SELECT run, defect_id, valid, element, spellings, spelling_keys
    FROM raw_events
    JOIN (SELECT cited.*, written FROM cited JOIN pages USING (page)) AS site USING (run_id, session_id)
    WHERE raw_events.page = written OR (raw_events.to_page = written AND valid AND spelling_keys IS NULL)
)
SELECT run, defect_id
FROM done_there
WHERE spelling_keys IS NULL OR same_element(spelling_keys(element, spellings), spelling_keys)
GROUP BY ALL
HAVING NOT bool_or(valid);
