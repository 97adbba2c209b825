-- For each run with events, how many are clicks, and how many say something of their effect.
SELECT run_id, count(*) FILTER (action = 'click'), count(changed) + count(state)
FROM raw_events
GROUP BY run_id
ORDER BY run_id;
