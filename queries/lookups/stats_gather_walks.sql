-- How each usable session of the same runs went, for the contrasts. `arm` names the run's defects.
--
-- An outcome is free text. One word that we don't know might be a run's word for success, so it leaves
-- `completed` unknown for the whole run.
CREATE OR REPLACE TEMP TABLE gathered_walks AS
WITH chosen AS (
    SELECT *, nullif(array_to_string(list_sort(list_distinct(split_list(defect_id))), '; '), '') AS arm
    FROM runs
    WHERE status = 'ok' AND ($run_ids IS NULL OR list_contains(from_json($run_ids, '["VARCHAR"]'), run_id))
),
counted AS (
    SELECT run_id, session_id, count(*) AS steps
    FROM raw_events
    WHERE valid AND ($run_ids IS NULL OR list_contains(from_json($run_ids, '["VARCHAR"]'), run_id))
    GROUP BY ALL
),
endings AS (
    SELECT
        outcome,
        regexp_replace(lower(outcome), '[^a-z]', '', 'g') AS word,
        CASE
            WHEN word IN ('done', 'finished', 'complete', 'completed', 'success', 'succeeded', 'successful') THEN 'done'
            WHEN word IN ('limit', 'steplimit', 'timelimit', 'maxsteps', 'timeout', 'timedout') THEN 'limit'
            WHEN word IN ('gaveup', 'abandoned', 'failed', 'failure', 'stuck', 'incomplete', 'broken', 'crashed') THEN 'stopped'
            ELSE 'unknown'
        END AS ending
    FROM (SELECT DISTINCT outcome FROM sessions WHERE outcome IS NOT NULL)
)
SELECT
    run, run_id, session_id, arm, pairing, population, control_set, copy_of, persona, archetype,
    if(has_events, coalesce(steps, 0), NULL) AS steps,
    if(bool_or(ending = 'unknown') OVER (PARTITION BY run), NULL, ending = 'done') AS completed,
    if(completed IS NULL, NULL, ending = 'limit') AS at_limit
FROM sessions
JOIN chosen USING (run_id)
LEFT JOIN counted USING (run_id, session_id)
LEFT JOIN endings USING (outcome)
WHERE usable;
