-- The calls that a hit and the findings behind it pass to each other, and their disputes.
SELECT kind, run_id, id, call FROM joint_calls WHERE implied OR call = 'disputed';
