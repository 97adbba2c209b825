-- Reads the events once, for the lookups that follow on this connection: what each usable session did
-- about each defect, in the runs of $run_ids (a JSON list), or in all if it is null.
CREATE OR REPLACE TEMP TABLE gathered_encounters AS
SELECT * FROM encounters WHERE $run_ids IS NULL OR list_contains(from_json($run_ids, '["VARCHAR"]'), run_id);
