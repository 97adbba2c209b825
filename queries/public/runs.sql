-- Each run, controls included.
CREATE VIEW runs AS
SELECT run_id, raw_runs.defect_id, is_control, raw_runs.* EXCLUDE (run_id, defect_id)
FROM store.raw_runs JOIN store.runs USING (run_id)
ORDER BY run;
