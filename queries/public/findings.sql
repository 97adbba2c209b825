-- Each finding: its class and call.
CREATE VIEW findings AS
SELECT
    run_id, finding_id, type, page, element, summary, affected, class, defect_id, call, extra,
    certainty, fingerprint, spellings, also_at, line, severity, snippet
FROM store.findings
LEFT JOIN (SELECT run_id, id AS finding_id, call FROM calls WHERE kind = 'finding') USING (run_id, finding_id)
ORDER BY run, finding;
