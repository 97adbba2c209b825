-- The findings by which each defect was noticed, in the runs that have a call on a finding.
SELECT run_id, defect_id, finding_id
FROM (
    SELECT run, finding, run_id, defect_id, finding_id FROM passing
    UNION SELECT run, finding, run_id, defect_id, finding_id FROM alarms WHERE counts
)
WHERE run_id IN (SELECT run_id FROM calls WHERE kind = 'finding')
ORDER BY run, finding, defect_id;
