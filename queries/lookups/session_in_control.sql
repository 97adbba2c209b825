-- The same persona's session in a control of the run. Sessions with no persona are paired by their ids.
-- Where there are several, one with the same id comes first, and then a usable one.
SELECT twin.run_id, twin.session_id
FROM sessions AS own
JOIN runs ON runs.run_id = own.run_id
JOIN controls ON controls.control_set = runs.control_set AND controls.run <> runs.run
JOIN sessions AS twin ON twin.run_id = controls.run_id
WHERE own.run_id = $run_id AND own.session_id = $session_id
    AND if(own.persona IS NULL, twin.session_id = own.session_id, twin.persona = own.persona)
ORDER BY twin.session_id <> own.session_id, NOT twin.usable, controls.run, twin.session_id
LIMIT 1;
