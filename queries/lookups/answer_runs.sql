-- For each population: its copies, its controls in the pairings that have several, and the false positives
-- that no reviewer has called real.
WITH noise AS (
    SELECT population AS name, sum(controls) AS controls, sum(stray_controls) AS stray_controls
    FROM steadiness WHERE controls > 1 GROUP BY ALL
),
unexplained AS (
    SELECT run, count(*) AS alarms FROM ruled_findings
    WHERE class = 'false_positive' AND coalesce(call, '') NOT IN ('confirmed', 'pre_existing') GROUP BY run
)
SELECT
    population, count(copy_of) AS copies,
    coalesce(max(controls), 0) AS controls, coalesce(max(stray_controls), 0) AS stray_controls,
    coalesce(sum(alarms) FILTER (copy_of IS NULL), 0) AS unexplained
FROM runs LEFT JOIN noise ON name IS NOT DISTINCT FROM population LEFT JOIN unexplained USING (run)
GROUP BY population;
