-- The findings whose numbers are in $findings.
SELECT finding, run_id, finding_id, type, page, element, population, pairing
FROM findings
WHERE finding IN (SELECT unnest($findings));
