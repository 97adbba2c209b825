-- Findings of seeded runs that pair, one to one, with a control's by type, page and fingerprint.
-- A finding that counts pairs only with another that does.
CREATE TABLE paired AS
WITH marked AS (
    SELECT
        raw_findings.rowid::INTEGER AS finding, run, is_control, control_set, element,
        (type, pages.page, fingerprint) AS identity, certainty = 'certain' OR count_possible AS counted
    FROM raw_findings
    JOIN runs USING (run_id)
    LEFT JOIN pages ON pages.written = raw_findings.page
    CROSS JOIN criterion
    WHERE fingerprint IS NOT NULL AND raw_findings.rowid NOT IN (SELECT finding FROM discards)
),
in_each_control AS (
    SELECT controls.control_set, run, identity, count(*) AS total, count_if(counted) AS counted
    FROM marked JOIN controls USING (run) GROUP BY ALL
),
allowed AS (
    SELECT control_set, identity, max(total) AS most, max(counted) AS most_counted FROM in_each_control GROUP BY ALL
),
twins AS (
    SELECT
        marked.*, most, most_counted,
        finding IN (SELECT finding FROM distinct_landings WHERE planted AND expected AND closeness = 2) AS on_defect,
        (control_set, identity, element) IN (
            SELECT (controls.control_set, identity, element) FROM marked JOIN controls USING (run)
        ) AS in_same_place
    FROM marked JOIN allowed USING (control_set, identity)
    WHERE NOT is_control
),
ranked AS (
    -- Where a run has more twins than its control, the new one is likeliest on the defect, or at a new place.
    SELECT
        finding, counted, most, most_counted,
        row_number() OVER (PARTITION BY run, identity, counted ORDER BY on_defect, in_same_place IS NOT true, finding) AS turn,
        count_if(counted) OVER (PARTITION BY run, identity) AS counted_here
    FROM twins
)
SELECT finding FROM ranked WHERE turn <= if(counted, most_counted, most - least(counted_here, most_counted));
