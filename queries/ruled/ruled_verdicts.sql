-- Verdicts with their calls, and what each is as ruled.
CREATE VIEW ruled_verdicts AS
SELECT
    verdicts.*, call, why, authors, coalesce(stale, false) AS stale, coalesce(implied, false) AS implied,
    coalesce(calls.as_ruled, verdict) AS as_ruled,
    coalesce(calls.outcome_as_ruled, outcome) AS outcome_as_ruled,
    is_noticed(coalesce(calls.outcome_as_ruled, outcome)) AS noticed_as_ruled
FROM verdicts
LEFT JOIN calls ON kind = 'verdict' AND calls.run_id = verdicts.run_id AND id = verdicts.defect_id;
