-- Each defect's verdicts, counted.
SELECT
    defect_id, description,
    count(*) FILTER (verdict = 'hit') AS hits,
    count(*) FILTER (verdicts.scoreable) AS scoreable,
    count(*) FILTER (basis = 'element') AS on_element,
    count(*) FILTER (verdict = 'hit' AND doubts > 0) AS doubted,
    count(*) FILTER (NOT verdicts.scoreable) AS others
FROM defects LEFT JOIN (FROM verdicts WHERE copy_of IS NULL) AS verdicts USING (defect_id)
GROUP BY position, defect_id, description
ORDER BY position;
