-- The record as users' SQL sees it, in a schema of its own. Each parameter is a JSON list of rows.
CREATE OR REPLACE TABLE record.standing_calls AS
SELECT unnest(from_json($calls, '[{
    "kind": "VARCHAR", "run_id": "VARCHAR", "id": "VARCHAR", "call": "VARCHAR", "why": "VARCHAR", "authors": "VARCHAR",
    "implied": "BOOLEAN"
}]'), max_depth := 2);

CREATE OR REPLACE TABLE record.moved AS
SELECT unnest(from_json($moved, '[{
    "run_id": "VARCHAR", "defect_id": "VARCHAR", "as_ruled": "VARCHAR", "outcome_as_ruled": "VARCHAR"
}]'), max_depth := 2);

CREATE OR REPLACE TABLE record.entries AS
SELECT unnest(from_json($entries, '[{
    "id": "VARCHAR", "kind": "VARCHAR", "date": "DATE", "recorded_at": "VARCHAR", "author": "VARCHAR",
    "status": "VARCHAR", "call": "VARCHAR", "subjects": ["VARCHAR"], "supersedes": ["VARCHAR"],
    "why": "VARCHAR", "file": "VARCHAR", "front_matter": "JSON"
}]'), max_depth := 2);
