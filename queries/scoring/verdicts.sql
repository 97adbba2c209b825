-- One row for each defect in each run. `place` is its turn in the triage queue: doubtful hits first.
CREATE TABLE verdicts AS
WITH listed AS (
    SELECT
        run, defect_id,
        list(caveat ORDER BY caveat) AS caveats,
        count_if(caveat NOT IN ('not_blind', 'expected_miss')) AS doubts
    FROM caveats GROUP BY ALL
)
SELECT
    row_number() OVER (
        ORDER BY
            list_position(['hit', 'miss', 'no_effect', 'short', 'not_scoreable'], verdict),
            basis DESC, coalesce(doubts, 0) DESC, run, position
    )::INTEGER - 1 AS place,
    outcomes.*,
    coalesce(listed.caveats, []) AS caveats,
    coalesce(doubts, 0)::INTEGER AS doubts,
    expected_miss OR NOT blind AS marked
FROM outcomes
JOIN defects USING (defect_id)
LEFT JOIN listed USING (run, defect_id)
ORDER BY place;
