-- Each finding with its number and its run's, and whether the criterion counts it.
CREATE VIEW weighed_findings AS
SELECT
    raw_findings.rowid::INTEGER AS finding, run, is_control, control_set, type, page, fingerprint, affected,
    certainty = 'certain' OR count_possible OR (type = 'abandoned_step' AND controls_got_through) AS counted
FROM raw_findings JOIN runs USING (run_id) CROSS JOIN criterion;
