SELECT * FROM sessions WHERE run_id = $run_id LIMIT 500;
