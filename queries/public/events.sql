-- Each event of each session, with its page as scored.
CREATE VIEW events AS
SELECT
    run_id, session_id, seq, time, action, page, element, state, valid,
    store.extra_with(extra, MAP {
        'to_page': to_page, 'changed': changed::VARCHAR, 'page_error': page_error, 'http_status': http_status::VARCHAR,
        'agent_note': agent_note, 'screenshot': screenshot, 'spellings': spellings
    }) AS extra,
    to_page, changed, page_error, http_status, agent_note, screenshot, spellings
FROM store.events;
