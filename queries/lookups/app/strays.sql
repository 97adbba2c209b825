-- Where the signals behind a hit fired at its defect's place with nothing planted: this pairing's first.
WITH behind AS (
    SELECT type, min(closeness) AS closeness FROM passing WHERE run = $run AND defect_id = $defect_id GROUP BY type
),
defect AS (
    SELECT spelling_keys AS defect_keys FROM defects WHERE defect_id = $defect_id
),
fired AS (
    SELECT DISTINCT finding
    FROM strays JOIN behind USING (type), defect
    WHERE page = (SELECT page FROM defects WHERE defect_id = $defect_id)
        AND target IS NOT DISTINCT FROM $target AND closeness(spelling_keys, defect_keys) >= behind.closeness
)
SELECT
    findings.run_id, finding_id, type, page, element, class, findings.population, findings.pairing,
    runs.defect_id AS planted, count(DISTINCT run) OVER () AS runs_fired,
    (
        SELECT count(*) FROM runs
        WHERE target IS NOT DISTINCT FROM $target AND run NOT IN (SELECT run FROM arms WHERE defect_id = $defect_id)
    ) AS runs_without
FROM findings SEMI JOIN fired USING (finding) JOIN runs USING (run)
ORDER BY findings.pairing IS DISTINCT FROM $pairing, findings.population IS DISTINCT FROM $population, run, finding
LIMIT 200;
