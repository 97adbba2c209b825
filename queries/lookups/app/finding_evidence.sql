SELECT
    session_id, evidence.seq, page, element, evidence.usable, persona, archetype, certainty, evidence.extra,
    count(*) OVER () AS total, count(DISTINCT session_id) OVER () AS sessions
FROM evidence JOIN (FROM sessions WHERE run_id = $run_id) AS sessions USING (session_id)
WHERE finding = $finding
ORDER BY session_id, page, element LIMIT 500;
