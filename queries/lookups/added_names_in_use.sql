-- The names that came after the first release, that can move a verdict, and that this study fills.
SELECT 'the scanned table' AS name WHERE EXISTS (FROM raw_scanned)
UNION ALL SELECT 'findings.certainty' WHERE EXISTS (FROM raw_findings WHERE certainty = 'possible')
UNION ALL SELECT 'findings.spellings' WHERE EXISTS (FROM raw_findings WHERE spellings IS NOT NULL)
UNION ALL SELECT 'findings.also_at' WHERE EXISTS (FROM raw_findings WHERE also_at IS NOT NULL)
UNION ALL SELECT 'events.to_page' FROM criterion
    WHERE arrival_required AND EXISTS (FROM raw_events WHERE to_page IS NOT NULL)
ORDER BY name;
