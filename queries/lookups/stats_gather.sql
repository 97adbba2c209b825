-- Reads the events once, for the lookups that follow on this connection: what each usable session did
-- about each defect, in the runs of $run_ids (a JSON list), or in all if it is null.
--
-- A rate is of the `exposed` sessions. They are those that reached the defect, unless a session of its pairing
-- caught it from further away: then all that came as near could have. `among` says how near that is.
CREATE OR REPLACE TEMP TABLE gathered_encounters AS
SELECT
    encounters.*,
    CASE
        WHEN reached IS NULL OR bool_or(planted AND caught AND NOT arrived) OVER its_case THEN 'usable'
        WHEN bool_or(planted AND caught AND NOT reached) OVER its_case THEN 'arrived'
        ELSE 'reached'
    END AS among,
    CASE among WHEN 'reached' THEN reached WHEN 'arrived' THEN arrived ELSE true END AS exposed
FROM encounters JOIN (SELECT run_id, pairing FROM runs) USING (run_id)
WHERE $run_ids IS NULL OR list_contains(from_json($run_ids, '["VARCHAR"]'), encounters.run_id)
WINDOW its_case AS (PARTITION BY defect_id, pairing);
