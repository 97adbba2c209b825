-- The pilot, for the lookups that follow on this connection: each usable session of a control run that has
-- events and neither failed nor is a copy. `session` numbers it.
CREATE OR REPLACE TEMP VIEW pilot AS
SELECT sessions.rowid AS session, run, run_id, session_id, pairing, population, replicate, persona, archetype
FROM sessions JOIN runs USING (run_id)
WHERE usable AND is_control AND status = 'ok' AND has_events AND copy_of IS NULL;
