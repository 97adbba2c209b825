-- The pilot's sessions, each with its number of valid events.
WITH counted AS (
    SELECT session, count(*) AS steps FROM raw_events JOIN pilot USING (run_id, session_id) WHERE valid GROUP BY session
)
SELECT session, run, pairing, population, replicate, persona, archetype, coalesce(steps, 0) AS steps
FROM pilot LEFT JOIN counted USING (session)
ORDER BY run, session;
