-- The gathered sessions behind each verdict: how many got how far, and who reached the defect.
SELECT
    run_id, defect_id,
    list((persona, archetype, caught)) FILTER (reached IS NOT false) AS counted,
    list(clicks) FILTER (clicks IS NOT NULL) AS clicks,
    count(*) AS usable,
    sum(arrived::INTEGER) AS arrived, sum(qualifying::INTEGER) AS qualifying, sum(masked::INTEGER) AS masked
FROM gathered_encounters
WHERE planted
GROUP BY ALL;
