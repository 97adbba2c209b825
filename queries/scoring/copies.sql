-- Reruns with the same sessions, events and findings as an earlier run of their arm. Ids don't count.
-- A copy is `rerun` if its events have times of their own: the detector really did the same again.
CREATE TABLE copies AS
WITH siblings AS (
    SELECT rowid AS run, run_id, min(rowid) OVER same_arm AS arm
    FROM raw_runs
    WHERE run_id IN (SELECT run_id FROM arrivals)
    WINDOW same_arm AS (PARTITION BY population, pairing, list_sort(split_list(defect_id)), status, exposed)
    QUALIFY count(*) OVER same_arm > 1
),
steps AS (
    SELECT
        run_id, session_id, sum(hash(time)) AS clock,
        sum(hash(hash(seq, action, page, element, state, valid, to_page, changed, page_error, http_status))) AS digest
    FROM events SEMI JOIN siblings USING (run_id) GROUP BY ALL
),
parts AS (
    SELECT run_id, clock, hash(persona, archetype, usable, struggled, outcome, digest) AS digest
    FROM sessions SEMI JOIN siblings USING (run_id) LEFT JOIN steps USING (run_id, session_id)
    UNION ALL
    SELECT run_id, NULL, hash(type, pages.page, element, affected, certainty, fingerprint)
    FROM raw_findings SEMI JOIN siblings USING (run_id) LEFT JOIN pages ON written = raw_findings.page
    UNION ALL
    SELECT run_id, NULL, hash(page, element) FROM evidence SEMI JOIN siblings USING (run_id)
),
contents AS (
    SELECT run_id, sum(hash(digest)) AS content, sum(clock) AS clock FROM parts GROUP BY run_id
)
SELECT
    run_id,
    first(run_id) OVER (PARTITION BY arm, content ORDER BY run) AS copy_of,
    run = min(run) OVER (PARTITION BY arm, content, clock) AS rerun
FROM siblings JOIN contents USING (run_id)
QUALIFY copy_of <> run_id;
