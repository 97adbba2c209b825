-- The findings, of this store and of the one attached as `earlier`, that the matcher must look at: all of
-- a run's findings of one type on one page, wherever any of them differs. Ids and order don't count.
WITH both_findings AS (
    SELECT false AS is_now, findings.*, raw.page AS written
    FROM earlier.findings JOIN earlier.raw_findings AS raw ON raw.rowid = finding
    UNION ALL
    SELECT true, findings.*, raw.page
    FROM findings JOIN raw_findings AS raw ON raw.rowid = finding
),
both_evidence AS (
    SELECT false AS is_now, finding, session_id, plain_page, element FROM earlier.evidence
    UNION ALL
    SELECT true, finding, session_id, plain_page, element FROM evidence
),
digests AS (
    SELECT is_now, finding, sum(hash(to_json([session_id, plain_page, replace(element, e'\r\n', e'\n')]))) AS evidence
    FROM both_evidence GROUP BY ALL
),
described AS (
    -- A checkout may have converted the line breaks inside a cell.
    SELECT
        is_now, finding, run_id, finding_id, type, plain_page AS page, written,
        replace(element, e'\r\n', e'\n') AS element, replace(summary, e'\r\n', e'\n') AS summary,
        replace(snippet, e'\r\n', e'\n') AS snippet, fingerprint, certainty, affected, evidence, class,
        md5_number(to_json([run_id, type, plain_page])) AS peers
    FROM both_findings LEFT JOIN digests USING (is_now, finding)
),
differing AS (
    SELECT peers
    FROM described
    GROUP BY peers, md5_number(to_json([
        regexp_extract(written, '\?.*'), element, summary, snippet, fingerprint, certainty,
        affected::VARCHAR, evidence::VARCHAR, class
    ]))
    HAVING count_if(is_now) <> count_if(NOT is_now)
)
SELECT * EXCLUDE (peers) FROM described SEMI JOIN differing USING (peers) ORDER BY run_id, finding, is_now;
