SELECT
    run_id, defect_id, verdict, basis, support, control_support, caveats, call, as_ruled,
    population, pairing, replicate, reason, noticed, noticed_as_ruled, copy_of
FROM ruled_verdicts
ORDER BY run, defect_id;
