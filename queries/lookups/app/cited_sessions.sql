SELECT DISTINCT session_id FROM raw_evidence WHERE run_id = $run_id AND finding_id = $finding_id;
