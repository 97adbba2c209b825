-- The findings that make each hit.
CREATE TABLE passing AS
SELECT finding, run, outcomes.run_id, finding_id, defect_id, target, support.type, closeness, has_evidence, counts_sessions
FROM support
JOIN outcomes USING (run, defect_id)
JOIN raw_findings ON raw_findings.rowid = finding
WHERE passes AND verdict = 'hit'
ORDER BY run, finding;
