-- The findings that make each hit, without their repeats.
CREATE TABLE distinct_passing AS
SELECT finding, run, outcomes.run_id, finding_id, defect_id, target, weighed.type, closeness, known, has_evidence, counts_sessions
FROM distinct_support AS weighed
JOIN outcomes USING (run, defect_id)
JOIN raw_findings ON raw_findings.rowid = finding
WHERE passes AND verdict = 'hit'
ORDER BY run, finding;
