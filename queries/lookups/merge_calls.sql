-- $rows is a JSON list of rows for the table `own_calls`.
MERGE INTO own_calls
USING (
    SELECT
        cells[1] AS kind, cells[2] AS run_id, cells[3] AS id, cells[4] AS call, cells[5] AS overturned_to,
        cells[6]::BOOLEAN AS outright, cells[7] AS why, cells[8] AS authors, cells[9]::BOOLEAN AS stale
    FROM (SELECT unnest(from_json($rows, '[["VARCHAR"]]')) AS cells)
) USING (kind, run_id, id)
WHEN MATCHED THEN UPDATE
WHEN NOT MATCHED THEN INSERT;
