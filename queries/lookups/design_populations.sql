-- Each population that has run, and whether a plan can ask it for sessions. A test suite's are its tests.
SELECT population, bool_or(run_id IN (SELECT run_id FROM sessions)) AND NOT bool_or(run_id IN (SELECT run_id FROM tested)) AS has_sessions
FROM runs WHERE status = 'ok' GROUP BY population;
