-- One row a finding, stored in the order of the triage queue so that a page of it is a range of `place`.
CREATE TABLE findings AS
WITH queued AS (
    SELECT
        row_number() OVER (
            ORDER BY
                CASE
                    WHEN basis = 'page' THEN 0
                    WHEN class = 'hit' THEN if(doubts > 0, 1, 2)
                    ELSE 2 + list_position(
                        ['side_effect', 'near_miss', 'false_positive', 'unchecked', 'baseline', 'discarded', 'control'], class
                    )
                END,
                run, finding
        )::INTEGER - 1 AS place,
        classes.*
    FROM classes LEFT JOIN (SELECT run, defect_id, doubts FROM verdicts) USING (run, defect_id)
)
SELECT
    place, finding, run, raw_findings.run_id, finding_id, type, pages.page, pages.plain AS plain_page, element,
    summary, affected, class, basis, queued.defect_id, population, pairing, raw_findings.extra,
    certainty, fingerprint, spellings, also_at, line, severity, snippet
FROM queued
JOIN raw_findings ON raw_findings.rowid = finding
JOIN runs USING (run)
LEFT JOIN pages ON pages.written = raw_findings.page
ORDER BY place;
