-- Events are many, so each session's are hashed. The pages that it arrived on are all that a verdict takes from them.
SELECT run_id, 'events' AS part, to_json(struct_pack(
    session_id := session_id,
    steps := count(*),
    sha256 := sha256(string_agg(json_array({values})::VARCHAR, e'\n' ORDER BY seq)),
    pages := list_sort(list_distinct(flatten(list(if(valid, [page, to_page], [])))), 'ASC')
))::VARCHAR AS content
FROM raw_events SEMI JOIN wanted USING (run_id)
GROUP BY run_id, session_id
