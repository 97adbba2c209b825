-- Findings of seeded runs that pair, one to one, with a control's by type, page and fingerprint.
-- A finding that counts pairs only with another that does.
CREATE TABLE paired AS
WITH marked AS (
    FROM identities
),
in_each_control AS (
    SELECT
        controls.control_set, run, identity, count(*) AS total, count_if(counted) AS counted_total,
        max(support) AS any_support, max(support) FILTER (counted) AS counted_support
    FROM marked JOIN controls USING (run) GROUP BY ALL
),
allowed AS (
    SELECT
        control_set, identity, max(total) AS most, max(counted_total) AS most_counted,
        max(any_support) AS any_support, max(counted_support) AS counted_support
    FROM in_each_control GROUP BY ALL
),
on_a_defect AS (
    SELECT finding
    FROM arms
    JOIN defects USING (defect_id)
    JOIN places ON places.run = arms.run AND places.page = defects.page AND key = spelling_keys[1]
    WHERE len(expects) = 0 OR list_contains(expects, type)
),
twins AS (
    SELECT
        marked.*, most, most_counted, if(counted, counted_support, any_support) AS twin_support,
        finding IN (SELECT finding FROM on_a_defect) AS on_defect,
        (control_set, identity, element) IN (
            SELECT (controls.control_set, identity, element) FROM marked JOIN controls USING (run)
        ) AS in_same_place
    FROM marked JOIN allowed USING (control_set, identity)
    WHERE NOT is_control
),
ranked AS (
    -- Where a run has more twins than its control, the new one is at a new place, and likeliest on the defect.
    SELECT
        finding, counted, most, most_counted, twin_support,
        row_number() OVER (PARTITION BY run, identity, counted ORDER BY in_same_place IS NOT true, on_defect, finding) AS turn,
        count_if(counted) OVER (PARTITION BY run, identity) AS counted_here
    FROM twins
)
SELECT finding, twin_support FROM ranked WHERE turn <= if(counted, most_counted, most - least(counted_here, most_counted));
