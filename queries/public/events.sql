-- Each event of each session, with its page as scored.
CREATE VIEW events AS
SELECT
    run_id, session_id, seq, time, action, page, element, state, valid, extra,
    to_page, changed, page_error, http_status, agent_note, screenshot, spellings
FROM store.events;
