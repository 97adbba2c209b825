-- Findings with a fingerprint, in runs with a control. Those with one `identity` are twins. Tests are left
-- out: red_tests.sql compares them.
CREATE TEMP VIEW identities AS
SELECT
    finding, run, is_control, control_set, element, (type, pages.page, fingerprint) AS identity, counted, support
FROM (SELECT finding, run, counted, max(support) AS support FROM places WHERE fingerprint IS NOT NULL GROUP BY ALL)
JOIN raw_findings ON raw_findings.rowid = finding
JOIN runs USING (run)
LEFT JOIN pages ON pages.written = raw_findings.page
WHERE NOT is_named_test(type, fingerprint);
