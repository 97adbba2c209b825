-- The types and pages of the findings in $keys. It is a JSON list of [run_id, finding_id].
WITH wanted AS (
    SELECT key[1] AS run_id, key[2] AS finding_id FROM (SELECT unnest(from_json($keys, '[["VARCHAR"]]')) AS key)
)
SELECT DISTINCT run_id, type, plain_page
FROM findings SEMI JOIN wanted USING (run_id, finding_id)
WHERE run BETWEEN $first_run AND $last_run;
