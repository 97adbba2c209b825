-- Where findings stand in the blind queue. $findings is a JSON list of pairs of a run id and a finding id.
WITH pairs AS (
    SELECT unnest(from_json($findings, '[["VARCHAR"]]')) AS pair
),
wanted AS (
    SELECT pair[1] AS run_id, pair[2] AS finding_id FROM pairs
)
SELECT turn, run_id, finding_id
FROM wanted JOIN store.findings USING (run_id, finding_id) JOIN shuffle USING (finding);
