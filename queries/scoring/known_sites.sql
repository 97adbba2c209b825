-- The sites of seeded runs' findings at which a control has the same finding. One is `held_back` unless it
-- rests on more sessions than the control's. It is `reworded` if the control's has another fingerprint.
CREATE TEMP TABLE known_sites AS
WITH seeded AS NOT MATERIALIZED (
    SELECT places.*, control_set, pairing_set FROM places JOIN runs USING (run) WHERE NOT is_control
),
clean AS NOT MATERIALIZED (
    SELECT places.*, control_set FROM places JOIN controls USING (run)
),
by_place AS (
    SELECT control_set, type, page, key, counted, fingerprint IS NULL AS unmarked, max(support) AS support
    FROM clean GROUP BY ALL
),
unpaired AS (
    FROM seeded ANTI JOIN paired USING (finding) WHERE fingerprint IS NOT NULL AND NOT is_named_test(type, fingerprint)
),
sizes AS (
    SELECT run, identity, count(*) AS size, list(finding) AS members FROM identities GROUP BY ALL
),
vacated AS (
    -- The control's finding at this place is missing from the run. If it were there, it would have moved.
    SELECT here.run, here.type, here.page, here.key, clean.counted, max(clean.support) AS support
    FROM (SELECT DISTINCT run, control_set, type, page, key FROM unpaired) AS here
    JOIN clean ON clean.control_set = here.control_set AND clean.type = here.type AND clean.key = here.key
        AND clean.page IS NOT DISTINCT FROM here.page
    JOIN (SELECT identity, size, unnest(members) AS finding FROM sizes) AS before USING (finding)
    LEFT JOIN sizes AS now ON now.run = here.run AND now.identity = before.identity
    WHERE coalesce(now.size, 0) < before.size
    GROUP BY ALL
),
matches AS (
    SELECT finding, own.page, element, own.support, twin.support AS twin_support, false AS reworded
    FROM seeded AS own
    JOIN by_place AS twin ON twin.control_set = own.control_set AND twin.type = own.type AND twin.key = own.key
        AND twin.page IS NOT DISTINCT FROM own.page
    WHERE (unmarked OR fingerprint IS NULL) AND (twin.counted OR NOT own.counted)
    UNION ALL
    SELECT finding, page, element, support, twin_support, false FROM seeded JOIN paired USING (finding)
    UNION ALL
    SELECT finding, page, element, support, support, false
    FROM seeded SEMI JOIN red_tests ON red_tests.pairing_set = seeded.pairing_set AND test = fingerprint
    WHERE is_named_test(type, fingerprint)
    UNION ALL
    SELECT finding, own.page, element, own.support, twin.support, true
    FROM unpaired AS own
    JOIN vacated AS twin ON twin.run = own.run AND twin.type = own.type AND twin.key = own.key
        AND twin.page IS NOT DISTINCT FROM own.page
    WHERE twin.counted OR NOT own.counted
)
SELECT finding, page, element, max(support) <= max(twin_support) AS held_back, bool_and(reworded) AS reworded
FROM matches GROUP BY ALL;
