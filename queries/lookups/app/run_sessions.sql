SELECT *, count(*) OVER () AS total FROM sessions WHERE run_id = $run_id ORDER BY rowid LIMIT 500;
