-- Counts of like verdicts, from which every tally is added up.
SELECT
    population, marked, verdict, scoreable, basis, as_ruled, is_scoreable(as_ruled) AS ruled_scoreable, call,
    reason = 'not_scanned' AS not_scanned, list_contains(caveats, 'needs_review') AS needs_review, doubts > 0 AS doubted,
    list_contains(caveats, 'fires_without_defect') AS fires_without_defect,
    count(*) AS count, min(run) AS first_run
FROM counted_verdicts
GROUP BY ALL
ORDER BY first_run;
