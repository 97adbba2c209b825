-- Each gathered verdict's rate in its run's controls, counted as its own rate is. A finding without
-- evidence rows counts for its support.
WITH unnamed AS (
    SELECT control_set, defect_id, run, max(support) AS support
    FROM distinct_support JOIN controls USING (run) WHERE counted AND NOT has_evidence GROUP BY ALL
),
claimed AS (
    SELECT control_set, defect_id, sum(support) AS support FROM unnamed GROUP BY ALL
),
met AS (
    SELECT control_set, defect_id, count(*) AS reached, count(*) FILTER (caught) AS caught
    FROM gathered_encounters JOIN controls USING (run_id) WHERE exposed GROUP BY ALL
),
seeded AS (
    SELECT DISTINCT run_id, gathered_encounters.defect_id, control_set
    FROM gathered_encounters JOIN runs USING (run_id) WHERE planted AND control_set IS NOT NULL
)
SELECT
    run_id, defect_id,
    greatest(caught, support, 0) / greatest(reached, caught, support, 1) AS control_rate
FROM seeded
LEFT JOIN met USING (control_set, defect_id)
LEFT JOIN claimed USING (control_set, defect_id);
