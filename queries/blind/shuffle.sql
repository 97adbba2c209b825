-- The order of blind triage. It is all that joins a blind row to its finding, and no screen reads it.
CREATE TABLE shuffle AS
SELECT (row_number() OVER (ORDER BY md5($seed || '/' || run_id || '/' || finding_id)) - 1)::INTEGER AS turn, finding
FROM store.findings
ORDER BY turn;
