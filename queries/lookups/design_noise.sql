-- For each defect and pairing, the pilot's sessions in which a finding would already count for the defect.
-- A finding without evidence rows stands for the sessions that it says it affected.
WITH landed AS (
    SELECT defects.defect_id, pairing, run, session_id, affected
    FROM sites
    JOIN runs USING (run)
    JOIN defects USING (page)
    CROSS JOIN criterion
    WHERE run IN (SELECT run FROM pilot) AND counted
        AND (len(expects) = 0 OR list_contains(expects, type))
        AND closeness(sites.spelling_keys, defects.spelling_keys) >= if(page_signals, 1, 2)
),
by_run AS (
    SELECT
        defect_id, pairing,
        greatest(count(DISTINCT session_id), max(coalesce(affected, 1)) FILTER (session_id IS NULL)) AS fired
    FROM landed GROUP BY defect_id, pairing, run
)
SELECT defect_id, pairing, sum(fired)::BIGINT AS fired FROM by_run GROUP BY ALL;
