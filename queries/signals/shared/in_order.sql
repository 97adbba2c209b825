-- Whether each session's events are stored together, and in the order of `seq`.
SELECT count(*) FILTER (is_misplaced) = 0 AND count(*) FILTER (is_first) = count(DISTINCT session)
FROM stored_steps;
