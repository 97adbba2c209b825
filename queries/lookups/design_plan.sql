-- The plan's rows, each with the list of the defects that it plants.
WITH every_defect AS (
    SELECT coalesce(list(defect_id), []) AS every FROM defects
)
SELECT
    if(list_contains(split_list(defect_id), '*'), every, split_list(defect_id)) AS planted,
    defect_id, population, pairing, replicate, sessions
FROM raw_plan CROSS JOIN every_defect
ORDER BY raw_plan.rowid;
