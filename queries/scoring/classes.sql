-- Each finding's class, and for a hit or a near miss the defect that it comes closest to.
CREATE VIEW classes AS
WITH numbered AS NOT MATERIALIZED (
    SELECT
        raw_findings.rowid::INTEGER AS finding, run, is_control, control_set, type,
        fingerprint IS NOT NULL AS has_fingerprint, certainty = 'certain' OR count_possible AS counted
    FROM raw_findings JOIN runs USING (run_id) CROSS JOIN criterion
),
placed AS NOT MATERIALIZED (
    -- A finding with no site gets one with no page, which only another such finding matches.
    SELECT numbered.*, page, element
    FROM numbered LEFT JOIN (SELECT finding, page, element FROM sites) USING (finding)
    WHERE finding NOT IN (SELECT finding FROM discards)
),
baseline AS (
    -- Two findings that both have a fingerprint are compared by that, in `paired`, and never by place.
    SELECT
        controls.control_set, type, page, element,
        bool_or(counted) AS has_counted,
        bool_or(NOT has_fingerprint) AS has_unmarked,
        bool_or(counted AND NOT has_fingerprint) AS has_counted_unmarked
    FROM (FROM placed WHERE is_control) JOIN controls USING (run) GROUP BY ALL
),
beyond_baseline AS (
    SELECT finding
    FROM placed
    LEFT JOIN baseline ON baseline.control_set = placed.control_set AND baseline.type = placed.type
        AND baseline.page IS NOT DISTINCT FROM placed.page AND baseline.element IS NOT DISTINCT FROM placed.element
    WHERE CASE
        WHEN baseline.type IS NULL THEN true
        WHEN has_fingerprint THEN NOT if(counted, has_counted_unmarked, has_unmarked)
        ELSE counted AND NOT has_counted
    END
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
        WHEN finding IN (SELECT finding FROM paired) THEN 'baseline'
        WHEN finding NOT IN (SELECT finding FROM beyond_baseline) THEN 'baseline'
        WHEN near.scored_as IS NOT NULL THEN 'near_miss'
        WHEN control_set IS NULL OR NOT counted THEN 'unchecked'
        ELSE 'false_positive'
    END AS class,
    basis_name(hits.best[1]) AS basis,
    coalesce(hits.best[2], near.best[2]) AS defect_id
FROM numbered
LEFT JOIN repeats USING (finding)
LEFT JOIN hits ON hits.scored_as = coalesce(original, finding)
LEFT JOIN near ON near.scored_as = coalesce(original, finding);
