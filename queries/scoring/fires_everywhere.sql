-- Hits on a defect that takes any type, where each passing type fires on 80% of 10 or more scanned pages.
CREATE TABLE fires_everywhere AS
WITH looked_at AS (
    SELECT run, page, scanned_pages
    FROM scanned_pages JOIN runs USING (run_id)
    WHERE looked_at AND scanned_pages >= 10
),
widespread AS (
    SELECT run, type
    FROM looked_at JOIN sites USING (run, page)
    WHERE counted
    GROUP BY run, type, scanned_pages
    HAVING 5 * count(DISTINCT page) >= 4 * scanned_pages
)
SELECT run, defect_id
FROM distinct_passing
JOIN defects USING (defect_id)
LEFT JOIN widespread USING (run, type)
WHERE len(expects) = 0
GROUP BY ALL
HAVING count(widespread.type) = count(*);
