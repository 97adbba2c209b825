-- Each page that a run lists as scanned, and which rules ran there. It was `looked_at` if any did.
CREATE TABLE scanned_pages AS
SELECT
    run_id, page,
    bool_or(ok) AS looked_at,
    bool_or(ok AND type IS NULL) AS every_rule,
    coalesce(list(type) FILTER (ok AND type IS NOT NULL), []) AS ran,
    coalesce(list(type) FILTER (NOT ok AND type IS NOT NULL), []) AS broke
FROM scanned
WHERE page <> '*'
GROUP BY ALL;
