-- Each run with how its sessions ended, for a study that has no verdicts.
SELECT run_id, status, findings, outcomes
FROM runs
LEFT JOIN (SELECT run_id, histogram(coalesce(outcome, 'recorded')) AS outcomes FROM sessions GROUP BY run_id) USING (run_id)
ORDER BY run
LIMIT 100;
