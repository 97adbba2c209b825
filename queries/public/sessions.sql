-- Each session of each run.
CREATE VIEW sessions AS
SELECT run_id, session_id, persona, archetype, usable, struggled, outcome, extra, goal_page FROM store.sessions;
