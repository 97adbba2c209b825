-- The pages that each run looked at, and the rules that broke there.
CREATE VIEW scanned AS
SELECT run_id, page, type, ok, extra FROM store.scanned;
