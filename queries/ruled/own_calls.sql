-- The call that was made on each subject, filled from the rulings. `id` is a finding's or a defect's.
-- A subject whose only calls went stale has a row with no call. An overturning is `outright` if it says
-- "to miss", which also denies that the defect was noticed elsewhere.
CREATE TABLE own_calls (
    kind VARCHAR, run_id VARCHAR, id VARCHAR, call VARCHAR, overturned_to VARCHAR, outright BOOLEAN,
    why VARCHAR, authors VARCHAR, stale BOOLEAN
);
