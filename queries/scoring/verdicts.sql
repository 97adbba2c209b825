-- One row for each defect in each run. `place` is its turn in the triage queue: doubtful hits first.
-- A population with no control at all gets one notice, so there `no_control` is neither shown nor a doubt.
-- `outcome` is the verdict's part in the answer, and is null where the detector had no fair try.
CREATE TABLE verdicts AS
WITH gathered AS (
    SELECT run, defect_id, list_sort(list(caveat)) AS caveats FROM caveats GROUP BY ALL
),
listed AS (
    SELECT
        gathered.*,
        list_filter(caveats, lambda name: name <> 'no_control' OR population_has_control) AS shown,
        len(list_filter(shown, lambda name: name NOT IN ('not_blind', 'expected_miss'))) AS doubts
    FROM gathered JOIN runs USING (run)
),
alarmed AS (
    SELECT run, bool_or(counts) AS elsewhere, bool_or(needs_second_control) AS unsettled FROM alarms GROUP BY run
)
SELECT
    row_number() OVER (
        ORDER BY
            list_position(['hit', 'miss', 'no_effect', 'short', 'not_scoreable'], verdict),
            basis DESC, coalesce(doubts, 0) DESC, run, position
    )::INTEGER - 1 AS place,
    outcomes.* EXCLUDE (needs_review, fair),
    CASE
        WHEN NOT fair THEN NULL
        WHEN verdict = 'hit' THEN basis
        WHEN elsewhere THEN 'elsewhere'
        WHEN verdict = 'no_effect' THEN 'no_effect'
        ELSE 'missed'
    END AS outcome,
    is_noticed(outcome) AS noticed,
    coalesce(unsettled AND NOT noticed, false) AS needs_second_control,
    copy_of,
    coalesce(listed.caveats, []) AS caveats,
    coalesce(shown, []) AS shown_caveats,
    coalesce(doubts, 0)::INTEGER AS doubts,
    expected_miss OR NOT blind AS marked
FROM outcomes
JOIN defects USING (defect_id)
JOIN (SELECT run, copy_of FROM runs) USING (run)
LEFT JOIN listed USING (run, defect_id)
LEFT JOIN alarmed USING (run)
ORDER BY place;
