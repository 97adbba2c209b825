-- The findings that make each hit, in the runs that have a call on a finding.
SELECT run_id, defect_id, finding_id
FROM passing
WHERE run_id IN (SELECT run_id FROM calls WHERE kind = 'finding')
ORDER BY run, finding, defect_id;
