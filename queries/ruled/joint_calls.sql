-- What the calls on a verdict and on the findings behind it come to together. lookups/join_calls.sql fills it.
-- A call is `implied` if it was made only on the other of the two.
CREATE TABLE joint_calls (
    kind VARCHAR, run_id VARCHAR, id VARCHAR, call VARCHAR, why VARCHAR, authors VARCHAR, implied BOOLEAN,
    as_ruled VARCHAR, outcome_as_ruled VARCHAR
);
