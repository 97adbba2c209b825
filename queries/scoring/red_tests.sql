-- Tests that failed, or passed only on a retry, in some control of a population and pairing.
CREATE VIEW red_tests AS
WITH red AS (
    SELECT run_id, test FROM tested WHERE outcome IN ('failed', 'flaky')
    UNION ALL
    SELECT run_id, fingerprint FROM raw_findings WHERE is_named_test(type, fingerprint)
)
SELECT DISTINCT pairing_set, test FROM red JOIN runs USING (run_id) WHERE is_control AND status = 'ok';
