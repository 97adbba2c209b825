-- What two criteria are compared on.
SELECT run_id, defect_id, verdict, basis, outcome, noticed FROM verdicts ORDER BY run, defect_id;
