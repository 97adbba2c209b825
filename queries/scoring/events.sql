-- Every event, with its page as scored.
CREATE VIEW events AS
SELECT raw_events.* REPLACE (pages.page AS page)
FROM raw_events LEFT JOIN pages ON pages.written = raw_events.page;
