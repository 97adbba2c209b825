-- What each run is known to have looked at, with its page as scored. A null `type` stands for every rule.
CREATE VIEW scanned AS
SELECT raw_scanned.* REPLACE (pages.page AS page)
FROM raw_scanned JOIN pages ON pages.written = raw_scanned.page
WHERE run_id IN (SELECT run_id FROM raw_runs);
