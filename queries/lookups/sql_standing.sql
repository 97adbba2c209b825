-- What the rulings come to, as the JSON lists that sql_record takes.
SELECT
    (SELECT to_json(coalesce(list(standing), [])) FROM (SELECT kind, run_id, id, call, why, authors, implied FROM calls WHERE call IS NOT NULL) AS standing) AS calls,
    (
        SELECT to_json(coalesce(list(moved), []))
        FROM (
            SELECT run_id, id AS defect_id, as_ruled, outcome_as_ruled FROM joint_calls WHERE kind = 'verdict'
        ) AS moved
    ) AS moved;
