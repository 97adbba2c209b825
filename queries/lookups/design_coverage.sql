-- How many of the pilot's sessions reach each page, and each element on it, in each pairing.
-- A page's own row has no element, and comes before its elements.
WITH pairings AS (
    SELECT pairing, count(*) AS sessions, min(run) AS first_run FROM pilot GROUP BY pairing
),
steps AS (
    SELECT session, pairing, page, to_page, action, element FROM events JOIN pilot USING (run_id, session_id) WHERE valid
),
places AS (
    SELECT session, pairing, page, NULL AS element FROM steps
    UNION
    SELECT session, pairing, to_page, NULL FROM steps
    UNION
    SELECT session, pairing, page, element FROM steps WHERE handles(action)
),
counted AS (
    SELECT pairing, page, min(element) AS element, count(DISTINCT session) AS reached
    FROM places
    WHERE page IS NOT NULL
    GROUP BY pairing, page, spelling_key(element)
)
SELECT counted.pairing, page, element, reached, sessions
FROM counted JOIN pairings ON pairings.pairing IS NOT DISTINCT FROM counted.pairing
ORDER BY
    first_run, max(reached) OVER (PARTITION BY first_run, page) DESC, page,
    element IS NOT NULL, reached DESC, element;
