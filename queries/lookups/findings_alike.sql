-- What a ruling needs to recognise findings: all those of the given types and pages, with their evidence.
-- $keys is a JSON list of [run_id, type, page]; the range of runs only spares reading the rest.
WITH wanted AS (
    SELECT key[1] AS run_id, key[2] AS type, key[3] AS page
    FROM (SELECT unnest(from_json($keys, '[["VARCHAR"]]')) AS key)
),
alike AS MATERIALIZED (
    SELECT
        finding, run_id, finding_id, type, plain_page, element, summary, fingerprint, snippet, line
    FROM findings
    SEMI JOIN wanted ON wanted.run_id = findings.run_id AND wanted.type = findings.type
        AND wanted.page IS NOT DISTINCT FROM plain_page
    WHERE run BETWEEN $first_run AND $last_run
),
as_written AS (
    SELECT rowid::INTEGER AS finding, if(contains(page, '?'), page, NULL) AS page, lookalike_round FROM raw_findings
    WHERE (contains(page, '?') OR lookalike_round IS NOT NULL) AND rowid IN (SELECT finding FROM alike)
),
behind AS (
    SELECT finding, list(DISTINCT [session_id, coalesce(plain_page, ''), coalesce(element, '')]) AS evidence
    FROM evidence SEMI JOIN alike USING (finding)
    GROUP BY finding
)
SELECT alike.*, as_written.page, lookalike_round, evidence
FROM alike LEFT JOIN as_written USING (finding) LEFT JOIN behind USING (finding);
