SELECT counts.*
FROM count_sessions('gathered_encounters') AS counts JOIN verdicts USING (run_id, defect_id)
ORDER BY run, defect_id;
