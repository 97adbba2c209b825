-- Every event, with its pages as scored.
CREATE VIEW events AS
SELECT raw_events.* REPLACE (pages.page AS page, led_to.page AS to_page)
FROM raw_events
LEFT JOIN pages ON pages.written = raw_events.page
LEFT JOIN pages AS led_to ON led_to.written = raw_events.to_page;
