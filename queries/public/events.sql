-- Each event of each session, with its page as scored.
CREATE VIEW events AS
FROM store.events;
