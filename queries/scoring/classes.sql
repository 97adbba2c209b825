-- Each finding's class, and the defect that it lands closest to or is a side effect of.
CREATE TEMP VIEW classes AS
WITH baseline AS (
    SELECT places.finding
    FROM places
    LEFT JOIN known_sites AS known ON known.finding = places.finding
        AND known.page IS NOT DISTINCT FROM places.page AND known.element IS NOT DISTINCT FROM places.element
    GROUP BY ALL
    HAVING bool_and(reworded IS false)
    UNION
    SELECT finding FROM support WHERE planted AND held_back
),
hits AS (
    SELECT finding AS scored_as, max((closeness, defect_id)) AS best FROM distinct_passing GROUP BY finding
),
near AS (
    SELECT finding AS scored_as, max((closeness, defect_id)) AS best FROM distinct_landings WHERE planted GROUP BY finding
)
SELECT
    finding, numbered.run,
    CASE
        WHEN finding IN (SELECT finding FROM discards) THEN 'discarded'
        WHEN is_control THEN 'control'
        WHEN hits.scored_as IS NOT NULL THEN 'hit'
        WHEN finding IN (SELECT finding FROM baseline) THEN 'baseline'
        WHEN near.scored_as IS NOT NULL THEN 'near_miss'
        WHEN noticing.defect_id IS NOT NULL THEN 'side_effect'
        WHEN control_set IS NULL OR NOT counted THEN 'unchecked'
        ELSE 'false_positive'
    END AS class,
    basis_name(hits.best[1]) AS basis,
    coalesce(hits.best[2], near.best[2], noticing.defect_id) AS defect_id
FROM weighed_findings AS numbered
LEFT JOIN repeats USING (finding)
LEFT JOIN (SELECT finding, defect_id FROM alarms WHERE counts) AS noticing USING (finding)
LEFT JOIN hits ON hits.scored_as = coalesce(original, finding)
LEFT JOIN near ON near.scored_as = coalesce(original, finding);
