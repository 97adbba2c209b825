-- Every evidence row, with its finding's number and its page as scored.
CREATE TABLE evidence AS
SELECT
    raw_findings.rowid::INTEGER AS finding, run_id, finding_id, session_id,
    pages.page, pages.plain AS plain_page, raw_evidence.element, usable, raw_evidence.extra, seq,
    raw_evidence.certainty
FROM raw_evidence
JOIN raw_findings USING (run_id, finding_id)
JOIN sessions USING (run_id, session_id)
LEFT JOIN pages ON pages.written = raw_evidence.page
ORDER BY finding, session_id;
