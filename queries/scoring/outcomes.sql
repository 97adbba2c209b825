-- The verdict for each defect in each run, before its caveats. The first `reason` that fits decides it.
-- `fair` says whether the detector had a fair try, which it can have at a defect that no finding could locate.
CREATE TABLE outcomes AS
WITH best AS (
    SELECT
        run, defect_id, max(support) FILTER (counted) AS support, max(closeness) FILTER (passes) AS closeness,
        bool_or(would_pass) AS would_pass, max(support) FILTER (counted AND held_back) AS held_support,
        max(support) FILTER (counted AND known) AS known_support
    FROM distinct_support GROUP BY ALL
),
in_controls AS (
    SELECT control_set, defect_id, max(support) AS control_support
    FROM best JOIN controls USING (run) GROUP BY ALL
),
looked_elsewhere AS (
    -- The page * stands for every page that has no row of its own.
    SELECT DISTINCT run_id FROM raw_scanned WHERE page = '*' AND ok AND type IS NULL
),
broke_everywhere AS (
    SELECT DISTINCT run_id, type FROM raw_scanned WHERE page = '*' AND NOT ok
),
no_test_ran AS (
    SELECT run_id FROM tested GROUP BY run_id HAVING bool_and(outcome = 'skipped')
),
reasoned AS (
    SELECT
        run, runs.run_id, arms.defect_id, population, pairing, replicate, target, closeness, would_pass,
        coalesce(best.support, 0) AS support,
        coalesce(in_controls.control_support, 0) AS control_support,
        needed_support(min_support, margin, in_controls.control_support) AS needed_support,
        CASE
            WHEN by_name THEN broke_everywhere.type IS NULL
            WHEN NOT has_scanned OR (defects.page IS NULL AND scanned_pages > 0) THEN true
            WHEN scan.page IS NULL THEN looked_elsewhere.run_id IS NOT NULL
            WHEN len(expects) = 0 THEN looked_at
            ELSE list_has_any(ran, expects) OR (every_rule AND NOT list_has_all(broke, expects))
        END AS looked,
        CASE
            WHEN margin > 0 AND runs.control_set IS NULL THEN 'no_control_for_margin'
            WHEN status = 'failed' OR no_test_ran.run_id IS NOT NULL THEN 'failed'
            WHEN no_usable_session THEN 'no_usable_session'
            WHEN usable_sessions < min_sessions THEN 'too_few_sessions'
            WHEN NOT exposed THEN 'not_exposed'
        END AS spoiled,
        CASE
            WHEN defects.page IS NULL AND NOT by_name THEN 'no_page'
            WHEN NOT locatable THEN 'unlocatable'
            WHEN spoiled IS NOT NULL THEN spoiled
            WHEN closeness IS NOT NULL THEN 'passed'
            WHEN held_support >= needed_support(min_support, margin, in_controls.control_support) THEN 'in_baseline'
            WHEN looked IS NOT true THEN 'not_scanned'
            WHEN nobody_struggled THEN 'nobody_struggled'
            WHEN known_support >= greatest(1, min_support) THEN 'in_baseline'
            ELSE 'nothing_passed'
        END AS reason,
        spoiled IS NULL AND (reason IN ('passed', 'in_baseline') OR looked IS true) AS fair
    FROM arms
    JOIN defects USING (defect_id)
    LEFT JOIN best USING (run, defect_id)
    JOIN runs USING (run)
    LEFT JOIN in_controls ON in_controls.control_set = runs.control_set AND in_controls.defect_id = arms.defect_id
    LEFT JOIN scanned_pages AS scan ON scan.run_id = runs.run_id AND scan.page = defects.page
    LEFT JOIN looked_elsewhere ON looked_elsewhere.run_id = runs.run_id
    LEFT JOIN broke_everywhere ON broke_everywhere.run_id = runs.run_id AND broke_everywhere.type = arms.defect_id
    LEFT JOIN no_test_ran ON no_test_ran.run_id = runs.run_id
    CROSS JOIN criterion
)
SELECT
    run, run_id, defect_id, population, pairing, replicate, target,
    CASE
        WHEN reason IN ('no_page', 'unlocatable', 'no_control_for_margin') THEN 'not_scoreable'
        WHEN reason IN ('failed', 'no_usable_session', 'too_few_sessions', 'not_exposed', 'not_scanned') THEN 'short'
        WHEN reason = 'passed' THEN 'hit'
        WHEN reason = 'nobody_struggled' THEN 'no_effect'
        ELSE 'miss'
    END AS verdict,
    if(verdict = 'hit', basis_name(closeness), NULL) AS basis,
    support, control_support, needed_support, reason, fair,
    is_scoreable(verdict) AS scoreable,
    verdict = 'miss' AND coalesce(would_pass, false) AS needs_review
FROM reasoned;
