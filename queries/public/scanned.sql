-- The pages that each run looked at, and the rules that broke there.
CREATE VIEW scanned AS
FROM store.scanned;
