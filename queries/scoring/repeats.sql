-- Findings that name only a page, and that scoring can't tell from an `original` before them in their run.
-- Each would land on every defect of its page, so only the original is scored, in the distinct_* tables.
-- The views landings, support and passing give the repeats their rows back.
CREATE TABLE repeats AS
WITH grouped AS (
    SELECT
        finding, run, finding_id,
        min(finding) OVER (PARTITION BY run, sites.type, sites.page, sites.affected, counted, held_back) AS original
    FROM sites JOIN raw_findings ON raw_findings.rowid = finding LEFT JOIN known_sites USING (finding)
    WHERE sites.element IS NULL AND session_id IS NULL AND also_at IS NULL
)
SELECT * FROM grouped WHERE finding > original;
