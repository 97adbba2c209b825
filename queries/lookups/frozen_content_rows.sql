-- One part of a run's content: each of its rows in a table, as JSON. See reviewer/freeze/run_content.py.
SELECT run_id, '{part}' AS part, to_json(struct_pack({cells}))::VARCHAR AS content
FROM raw_{table} SEMI JOIN wanted USING (run_id)
