SELECT kind, run_id, id FROM joint_calls WHERE call = 'disputed';
