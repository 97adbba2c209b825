SELECT call FROM calls WHERE kind = $kind AND run_id = $run_id AND id = $id;
