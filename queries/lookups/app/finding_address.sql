-- A finding's page as it was written, with its element and line. Its first evidence stands in for what it lacks.
WITH seen AS (
    SELECT page, element FROM raw_evidence WHERE run_id = $run_id AND finding_id = $finding_id LIMIT 1
)
SELECT
    coalesce(page, (SELECT page FROM seen)) AS page,
    coalesce(element, (SELECT element FROM seen)) AS element,
    try_cast(line AS INTEGER) AS line
FROM raw_findings
WHERE run_id = $run_id AND finding_id = $finding_id;
