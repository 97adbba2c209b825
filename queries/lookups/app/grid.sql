-- The Overview's cells: like verdicts for each defect, population and pairing. `shown` holds the verdicts.
SELECT
    defect_id, population, pairing, verdict, scoreable, basis,
    doubts > 0 AS doubted, count(*) AS count, min(run) AS run, arg_min(run_id, run) AS run_id
FROM shown
GROUP BY ALL
ORDER BY run;
