-- The places that findings point at. `session_id` is null for a finding without evidence rows.
CREATE VIEW sites AS
SELECT
    finding, run, type, session_id, page, element, spelling_keys, affected,
    counted OR (type = 'abandoned_step' AND run IN (SELECT run FROM runs WHERE controls_got_through)) AS counted
FROM pointers WHERE NOT unvisited;
