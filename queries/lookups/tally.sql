-- Counts of like verdicts, from which every tally is added up.
SELECT
    population, marked, verdict, basis, as_ruled, call,
    reason = 'not_scanned' AS not_scanned, list_contains(caveats, 'needs_review') AS needs_review, doubts > 0 AS doubted,
    count(*) AS count, min(run) AS first_run
FROM counted_verdicts
GROUP BY ALL
ORDER BY first_run;
