-- Whether reruns of one defect, population and pairing agree. The lists are in the order of the runs.
-- A copy is no rerun.
CREATE VIEW stability AS
SELECT
    defect_id, pairing, population,
    CASE
        WHEN bool_and(verdict = 'hit') THEN 'found_every_time'
        WHEN min(verdict) = max(verdict) THEN 'same'
        WHEN bool_or(verdict = 'short') THEN 'harness_changed'
        ELSE 'detector_changed'
    END AS result,
    list(run_id ORDER BY run) AS run_ids,
    list(verdict ORDER BY run) AS verdicts
FROM verdicts
WHERE verdict <> 'not_scoreable' AND copy_of IS NULL
GROUP BY defect_id, pairing, population
HAVING count(*) > 1;
