-- Findings of an expected type on a missed defect's page that name another element. New ones come first.
SELECT
    findings.run_id, finding_id, finding, findings.type, class, defects.defect_id,
    sites.element AS found, defects.element AS planted, count(*) OVER () AS total
FROM (FROM verdicts WHERE run = $run AND verdict = 'miss') AS missed
JOIN defects USING (defect_id)
JOIN (FROM sites WHERE run = $run) AS sites ON sites.page = defects.page
JOIN (FROM findings WHERE run = $run) AS findings USING (finding)
WHERE closeness(sites.spelling_keys, defects.spelling_keys) = 0 AND (len(expects) = 0 OR list_contains(expects, sites.type))
    AND sites.type <> 'test_failed' AND missed.defect_id = coalesce($defect_id, missed.defect_id) AND finding = coalesce($finding, finding)
GROUP BY findings.run_id, finding_id, finding, findings.type, class, defects.defect_id, found, planted
ORDER BY class = 'baseline', jaro_winkler_similarity(found[:200], planted[:200]) DESC, finding, defects.defect_id, found
LIMIT 20;
