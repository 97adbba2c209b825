-- The pilot: each usable session of a control run that has events. `session` numbers it.
SELECT sessions.rowid AS session, run, pairing, population, replicate, persona, archetype, coalesce(steps, 0) AS steps
FROM sessions
JOIN runs USING (run_id)
LEFT JOIN (
    SELECT run_id, session_id, count(*) AS steps
    FROM raw_events
    WHERE valid AND run_id IN (SELECT run_id FROM runs WHERE is_control)
    GROUP BY ALL
) USING (run_id, session_id)
WHERE usable AND is_control AND status = 'ok' AND has_events
ORDER BY run, session;
