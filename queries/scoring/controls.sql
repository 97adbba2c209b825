-- The control runs in each control set that some run relies on.
CREATE TABLE controls AS
WITH members AS (
    SELECT unnest([replicate_set, pairing_set]) AS control_set, run, run_id
    FROM runs WHERE is_control AND status = 'ok'
)
SELECT * FROM members WHERE control_set IN (SELECT control_set FROM runs);
