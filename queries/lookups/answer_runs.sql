-- For each population: its copies, the tool that made its runs, and its controls in the pairings that have several.
WITH noise AS (
    SELECT population AS name, sum(controls) AS controls, sum(stray_controls) AS stray_controls
    FROM steadiness WHERE controls > 1 GROUP BY ALL
)
SELECT
    population, count(copy_of) AS copies,
    min(nullif(regexp_extract(lower(detector_version), '^[a-z][a-z_-]+'), '')) AS tool,
    coalesce(max(controls), 0) AS controls, coalesce(max(stray_controls), 0) AS stray_controls
FROM runs LEFT JOIN noise ON name IS NOT DISTINCT FROM population
GROUP BY population;
