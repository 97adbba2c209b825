-- Why a verdict may not bear weight: one row for each caveat on each verdict.
CREATE TABLE caveats AS
WITH hits AS (
    SELECT * FROM outcomes WHERE verdict = 'hit'
),
scored AS (
    SELECT * FROM outcomes WHERE is_scored(verdict)
),
signals_behind_hits AS (
    SELECT DISTINCT target, type, defect_id, page, spelling_keys FROM distinct_passing JOIN defects USING (defect_id)
),
closest_stray AS (
    SELECT behind.target, behind.type, defect_id, max(closeness(strays.spelling_keys, behind.spelling_keys)) AS closeness
    FROM signals_behind_hits AS behind
    JOIN (SELECT DISTINCT target, type, page, spelling_keys FROM strays) AS strays
        ON strays.type = behind.type AND strays.page = behind.page AND strays.target IS NOT DISTINCT FROM behind.target
    GROUP BY ALL
),
fires_without_defect AS (
    SELECT run, passing.defect_id
    FROM distinct_passing AS passing
    LEFT JOIN closest_stray AS stray ON stray.type = passing.type AND stray.defect_id = passing.defect_id
        AND stray.target IS NOT DISTINCT FROM passing.target
    GROUP BY ALL
    HAVING bool_and(coalesce(stray.closeness, 0) >= passing.closeness)
),
in_baseline AS (
    SELECT run, defect_id FROM distinct_passing GROUP BY ALL HAVING bool_and(known)
),
single_session AS (
    SELECT DISTINCT run, defect_id FROM hits JOIN distinct_passing USING (run, defect_id)
    WHERE support = 1 AND counts_sessions
),
single_archetype AS (
    SELECT run, passing.defect_id
    FROM distinct_passing AS passing
    JOIN distinct_landings USING (finding, run, defect_id)
    JOIN sessions USING (run_id, session_id)
    WHERE counts AND run IN (SELECT run FROM runs WHERE archetypes > 1)
    GROUP BY ALL
    HAVING count(DISTINCT session_id) > 1 AND count(DISTINCT archetype) = 1 AND count(archetype) = count(*)
),
neighbours AS (
    SELECT
        run, defect_id, verdict,
        count(*) OVER pairing_wide - count(*) OVER in_population AS scored_elsewhere,
        count_if(verdict = 'hit') OVER pairing_wide - count_if(verdict = 'hit') OVER in_population AS hits_elsewhere,
        min(verdict) OVER in_population <> max(verdict) OVER in_population AS reruns_differ
    FROM scored
    WINDOW pairing_wide AS (PARTITION BY defect_id, pairing), in_population AS (PARTITION BY defect_id, pairing, population)
),
nobody_arrived AS (
    SELECT run, defect_id
    FROM scored
    JOIN defects USING (defect_id)
    ANTI JOIN (SELECT run_id, page FROM arrivals WHERE arrived) USING (run_id, page)
    WHERE run IN (SELECT run FROM runs WHERE has_events)
),
silent_runs AS (
    -- A suite whose tests passed is known to have worked.
    SELECT run FROM runs
    QUALIFY NOT bool_or(findings > 0 OR run_id IN (SELECT run_id FROM tested WHERE outcome = 'passed')) OVER (PARTITION BY pairing_set)
)
SELECT run, defect_id, 'fires_without_defect' AS caveat FROM fires_without_defect
UNION ALL SELECT run, defect_id, 'in_baseline' FROM in_baseline
UNION ALL SELECT run, defect_id, 'invalid_evidence' FROM invalid_evidence
UNION ALL SELECT run, defect_id, 'fires_everywhere' FROM fires_everywhere
UNION ALL SELECT run, defect_id, 'not_scanned' FROM outcomes WHERE reason = 'not_scanned'
UNION ALL SELECT run, defect_id, 'needs_review' FROM outcomes WHERE needs_review
UNION ALL SELECT run, defect_id, 'single_session' FROM single_session
UNION ALL SELECT run, defect_id, 'single_archetype' FROM single_archetype
UNION ALL SELECT run, defect_id, 'not_reproduced' FROM neighbours, rivalry
    WHERE verdict = 'hit' AND NOT rivals AND scored_elsewhere > 0 AND hits_elsewhere = 0
UNION ALL SELECT run, defect_id, 'nobody_arrived' FROM nobody_arrived
UNION ALL SELECT run, defect_id, 'silent' FROM scored SEMI JOIN silent_runs USING (run)
UNION ALL SELECT run, defect_id, 'unstable' FROM neighbours WHERE reruns_differ
UNION ALL SELECT run, arms.defect_id, 'no_control' FROM arms JOIN runs USING (run) WHERE control_set IS NULL
UNION ALL SELECT run, defect_id, 'not_blind' FROM arms JOIN defects USING (defect_id) WHERE NOT blind
UNION ALL SELECT run, defect_id, 'expected_miss' FROM arms JOIN defects USING (defect_id) WHERE expected_miss;
