-- The runs that the harness has tried again after a halt, or has left failed under a deviation.
SELECT run_id FROM runs WHERE attempts > 1 OR (status = 'failed' AND deviation IS NOT NULL);
