-- Each defect in each run: its verdict, caveats and call.
CREATE VIEW verdicts AS
SELECT
    run_id, defect_id, population, pairing, replicate, verdict, basis,
    support::BIGINT AS support, control_support::BIGINT AS control_support, caveats,
    call, coalesce(moved.as_ruled, verdict) AS as_ruled, reason,
    noticed, store.is_noticed(coalesce(outcome_as_ruled, outcome)) AS noticed_as_ruled, copy_of
FROM store.verdicts
LEFT JOIN (SELECT run_id, id AS defect_id, call FROM calls WHERE kind = 'verdict') USING (run_id, defect_id)
LEFT JOIN record.moved USING (run_id, defect_id)
ORDER BY run, defect_id;
