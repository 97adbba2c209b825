-- The runs with sessions of the first $limit pairs of a defect and a pairing, and how many pairs there are.
WITH cases AS (
    SELECT position, pairing, min(run) AS first_run, list(run_id) AS run_ids, any_value(arms.defect_id) AS defect_id
    FROM arms JOIN defects USING (defect_id) JOIN runs USING (run)
    WHERE usable_sessions > 0 AND status = 'ok'
    GROUP BY position, pairing
)
SELECT defect_id, pairing, run_ids, count(*) OVER () AS total FROM cases ORDER BY position, first_run LIMIT $limit;
