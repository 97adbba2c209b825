SELECT
    run_id, defect_id, verdict, basis, support, control_support, caveats, call, as_ruled,
    population, pairing, replicate, reason
FROM ruled_verdicts
ORDER BY run, defect_id;
