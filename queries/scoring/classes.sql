-- Each finding's class, and for a hit or a near miss the defect that it comes closest to.
CREATE VIEW classes AS
WITH placed AS (
    -- A finding with no site gets one with no page, which only another such finding matches.
    SELECT raw_findings.rowid::INTEGER AS finding, run_id, raw_findings.type, sites.page, sites.element
    FROM raw_findings LEFT JOIN sites ON sites.finding = raw_findings.rowid
    WHERE raw_findings.rowid NOT IN (SELECT finding FROM discards)
),
baseline AS (
    SELECT DISTINCT control_set, type, page, element FROM placed JOIN controls USING (run_id)
),
beyond_baseline AS (
    SELECT finding
    FROM placed
    JOIN runs USING (run_id)
    ANTI JOIN baseline ON baseline.control_set = runs.control_set AND baseline.type = placed.type
        AND baseline.page IS NOT DISTINCT FROM placed.page AND baseline.element IS NOT DISTINCT FROM placed.element
),
hits AS (
    SELECT finding, max((closeness, defect_id)) AS best FROM passing GROUP BY finding
),
near AS (
    SELECT finding, max((closeness, defect_id)) AS best FROM landings WHERE planted GROUP BY finding
),
numbered AS (
    SELECT raw_findings.rowid::INTEGER AS finding, run, is_control, control_set FROM raw_findings JOIN runs USING (run_id)
)
SELECT
    finding, run,
    CASE
        WHEN finding IN (SELECT finding FROM discards) THEN 'discarded'
        WHEN is_control THEN 'control'
        WHEN hits.finding IS NOT NULL THEN 'hit'
        WHEN finding NOT IN (SELECT finding FROM beyond_baseline) THEN 'baseline'
        WHEN near.finding IS NOT NULL THEN 'near_miss'
        WHEN control_set IS NULL THEN 'unchecked'
        ELSE 'false_positive'
    END AS class,
    basis_name(hits.best[1]) AS basis,
    coalesce(hits.best[2], near.best[2]) AS defect_id
FROM numbered
LEFT JOIN hits USING (finding)
LEFT JOIN near USING (finding);
