-- Which defects each run holds.
CREATE TABLE arms AS
WITH named AS (
    SELECT run, unnest(split_list(defect_id)) AS defect_id FROM runs
)
SELECT run, defect_id FROM named JOIN defects USING (defect_id)
UNION
SELECT run, defects.defect_id FROM named JOIN defects ON named.defect_id = '*';
