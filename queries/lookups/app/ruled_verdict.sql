SELECT * FROM ruled_verdicts WHERE run = $run AND defect_id = $defect_id;
