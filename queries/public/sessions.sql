-- Each session of each run.
CREATE VIEW sessions AS
SELECT
    run_id, session_id, persona, archetype, usable, struggled, outcome,
    store.extra_with(extra, MAP {'goal_page': goal_page}) AS extra, goal_page
FROM store.sessions;
