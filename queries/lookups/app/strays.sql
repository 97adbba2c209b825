-- Where the signals behind a hit fired at its defect's place with nothing planted: this pairing's first.
-- $page is the defect's. Given as a value, it narrows every table behind `strays` before any is joined.
WITH behind AS (
    SELECT type, min(closeness) AS closeness FROM passing WHERE run = $run AND defect_id = $defect_id GROUP BY type
),
defect AS (
    SELECT spelling_keys AS defect_keys FROM defects WHERE defect_id = $defect_id
),
fired AS (
    SELECT DISTINCT finding, run
    FROM strays JOIN behind USING (type), defect
    WHERE page = $page AND target IS NOT DISTINCT FROM $target AND closeness(spelling_keys, defect_keys) >= behind.closeness
),
first_ones AS (
    SELECT
        finding, run, runs.defect_id AS planted, (SELECT count(DISTINCT run) FROM fired) AS runs_fired,
        count(*) OVER () AS total,
        (pairing IS DISTINCT FROM $pairing, population IS DISTINCT FROM $population, run, finding) AS turn
    FROM fired JOIN runs USING (run)
    ORDER BY turn
    LIMIT 200
)
SELECT
    finding, runs_fired, total, planted,
    (
        SELECT count(*) FROM runs
        WHERE target IS NOT DISTINCT FROM $target AND run NOT IN (SELECT run FROM arms WHERE defect_id = $defect_id)
    ) AS runs_without
FROM first_ones
ORDER BY turn;
