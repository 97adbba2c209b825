-- The verdicts of `shown`, gathered for each defect and detector. With $pooled all populations are one detector.
-- `weight` says how much the cell needs a person: credit that rests on little weighs most, and so does each doubt.
WITH weighed AS (
    SELECT
        *,
        coalesce(outcome, if(reason = 'not_exposed', reason, verdict)) AS result,
        2 * (doubts + needs_second_control::INTEGER)
            + CASE WHEN outcome = 'page' THEN 3 WHEN outcome = 'elsewhere' THEN 2 WHEN NOT noticed THEN 1 ELSE 0 END AS weight
    FROM shown
)
SELECT
    defect_id, if($pooled, NULL, population) AS detector,
    list(run_id ORDER BY noticed IS NOT true, weight DESC, copy_of IS NOT NULL, run) AS run_ids,
    coalesce(list(run_id) FILTER (noticed), []) AS credited,
    coalesce(histogram(result) FILTER (copy_of IS NULL), histogram(result)) AS results,
    list_sort(list_distinct(flatten(list(
        if(doubts > 0, shown_caveats, []) || if(needs_second_control, ['needs_second_control'], [])
    )))) AS doubts,
    max(weight) AS weight
FROM weighed
GROUP BY ALL;
