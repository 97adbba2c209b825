-- What a run reported that its controls don't have, and that doesn't land on the defect. Alarms that count
-- come first, then those that might, then the nearest.
SELECT
    findings.run_id, findings.finding_id, type, findings.page, findings.element, summary[:300] AS summary, certainty,
    coalesce(counts, false) AS counts, coalesce(needs_second_control, false) AS needs_second_control,
    findings.page IS NOT DISTINCT FROM $page AS on_its_page, count(*) OVER () AS total
FROM (FROM findings WHERE run = $run AND class IN ('side_effect', 'false_positive', 'unchecked')) AS findings
LEFT JOIN (FROM alarms WHERE run = $run) AS alarms USING (finding)
ORDER BY counts DESC, needs_second_control DESC, on_its_page DESC, certainty, finding
LIMIT 20;
