-- Everything that scores the runs in $run_ids (a JSON list), as rows of JSON. Seals hold it, and manifests hash it.
-- Stored records depend on every name and on their order here, so covering another column takes a new format.
-- It reads the tables as loaded, before any scoring setting. A checkout may convert line breaks inside a cell.
WITH wanted AS (
    SELECT * FROM raw_runs WHERE run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')))
),
behind AS (
    SELECT run_id, finding_id, list_sort(list({
        'session_id': session_id, 'page': page, 'element': replace(element, e'\r\n', e'\n'), 'seq': seq
    }), 'ASC', 'NULLS LAST') AS evidence
    FROM raw_evidence SEMI JOIN wanted USING (run_id)
    GROUP BY ALL
),
steps AS (
    SELECT
        run_id, session_id, seq, if(valid, [page, to_page], []) AS pages,
        json_array(
            seq, time, action, page, replace(element, e'\r\n', e'\n'), replace(state, e'\r\n', e'\n'), valid,
            to_page, changed, replace(page_error, e'\r\n', e'\n'), http_status,
            replace(agent_note, e'\r\n', e'\n'), screenshot, replace(spellings, e'\r\n', e'\n')
        )::VARCHAR AS step
    FROM raw_events SEMI JOIN wanted USING (run_id)
)
SELECT run_id, 'run' AS part, to_json({
    'defect_id': defect_id, 'population': population, 'pairing': pairing, 'replicate': replicate,
    'target': target, 'detector_version': detector_version, 'status': status
})::VARCHAR AS content
FROM wanted
UNION ALL
-- Findings go without their ids, which may be renumbered.
SELECT run_id, 'findings', to_json({
    'type': type, 'page': page, 'element': replace(element, e'\r\n', e'\n'),
    'summary': replace(summary, e'\r\n', e'\n'), 'affected': affected, 'certainty': certainty,
    'fingerprint': replace(fingerprint, e'\r\n', e'\n'), 'spellings': replace(spellings, e'\r\n', e'\n'),
    'also_at': replace(also_at, e'\r\n', e'\n'), 'evidence': coalesce(evidence, [])
})::VARCHAR
FROM raw_findings SEMI JOIN wanted USING (run_id) LEFT JOIN behind USING (run_id, finding_id)
UNION ALL
SELECT run_id, 'sessions', to_json({
    'session_id': session_id, 'persona': persona, 'archetype': archetype, 'usable': usable,
    'struggled': struggled, 'outcome': replace(outcome, e'\r\n', e'\n'), 'goal_page': goal_page
})::VARCHAR
FROM raw_sessions SEMI JOIN wanted USING (run_id)
UNION ALL
SELECT run_id, 'scanned', to_json({'page': page, 'type': type, 'ok': ok})::VARCHAR
FROM raw_scanned SEMI JOIN wanted USING (run_id)
UNION ALL
-- Events are many, so each session's are hashed. The pages that it arrived on are all that a verdict takes from them.
SELECT run_id, 'events', to_json({
    'session_id': session_id, 'steps': count(*), 'sha256': sha256(string_agg(step, e'\n' ORDER BY seq)),
    'pages': list_sort(list_distinct(flatten(list(pages))), 'ASC')
})::VARCHAR
FROM steps GROUP BY run_id, session_id
