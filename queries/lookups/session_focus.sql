-- What a timeline is about: a session, with a defect and a finding that may each be null.
-- `cited` lists where the session is evidence, for the finding or else for the defect: the place, and the
-- step if the evidence gives one.
WITH shown AS (
    SELECT * FROM findings WHERE run = $run AND finding_id = $finding_id
),
places AS (
    SELECT finding, page, element FROM pointers
    WHERE run = $run AND session_id = $session_id AND finding IN (SELECT finding FROM shown)
    UNION
    SELECT finding, page, element FROM landings
    WHERE run = $run AND session_id = $session_id AND defect_id = $defect_id AND counts AND $finding_id IS NULL
),
cited AS (
    SELECT DISTINCT places.page, places.element, seq
    FROM places
    LEFT JOIN (FROM evidence WHERE run_id = $run_id AND session_id = $session_id) AS own
        ON own.finding = places.finding
        AND coalesce(own.page = places.page, true) AND coalesce(own.element = places.element, true)
)
SELECT
    persona, archetype, usable, outcome, goal_page, shown.type, shown.page AS finding_page,
    defects.page AS defect_page, streak,
    (SELECT list((page, element, seq) ORDER BY page, element, seq) FROM cited) AS cited
FROM sessions
LEFT JOIN shown ON true
LEFT JOIN defects ON defects.defect_id = $defect_id
LEFT JOIN streak_lengths ON streak_lengths.defect_id = defects.defect_id
WHERE sessions.run_id = $run_id AND session_id = $session_id;
