-- The gathered sessions behind each verdict: how many got how far, and who counts in its rate.
SELECT
    run_id, defect_id,
    list((persona, archetype, caught)) FILTER (exposed) AS counted, any_value(among) AS among,
    list(clicks) FILTER (clicks IS NOT NULL) AS clicks,
    count(*) AS usable,
    sum(arrived::INTEGER) AS arrived, sum(reached::INTEGER) AS reached, count(*) FILTER (reached AND caught) AS reached_and_caught,
    sum(qualifying::INTEGER) AS qualifying, sum(masked::INTEGER) AS masked
FROM gathered_encounters
WHERE planted
GROUP BY ALL;
