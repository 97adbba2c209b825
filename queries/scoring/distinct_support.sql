-- Each finding's support for a defect, and whether it passes. `would_pass` is the same if possible
-- findings were counted, here and in the controls. It is `known` if the controls have each of its landings,
-- and `held_back` if it rests on more sessions at none of them.
CREATE TABLE distinct_support AS
WITH weighed AS (
    SELECT
        finding, run, defect_id, planted, type, counted,
        coalesce(max(closeness) FILTER (landing.held_back IS NOT true), max(closeness)) AS closeness,
        count(landing.held_back) = count(*) AS known,
        bool_and(landing.held_back IS true) AS held_back,
        count(session_id) > 0 AS has_evidence,
        if(has_evidence, count(DISTINCT session_id), coalesce(affected, 1)) AS support,
        has_evidence OR affected IS NOT NULL AS counts_sessions
    FROM distinct_landings AS landing
    WHERE counts OR obstacle = 'possible'
    GROUP BY finding, run, defect_id, planted, type, counted, affected
),
in_controls AS (
    SELECT control_set, defect_id, max(support) FILTER (counted) AS control_support, max(support) AS with_possible
    FROM weighed JOIN controls USING (run) GROUP BY ALL
)
SELECT
    weighed.*,
    planted AND counted AND NOT held_back AND support >= needed_support(min_support, margin, control_support) AS passes,
    planted AND NOT held_back AND support >= needed_support(min_support, margin, with_possible) AS would_pass
FROM weighed
JOIN (SELECT run, control_set FROM runs) USING (run)
LEFT JOIN in_controls USING (control_set, defect_id)
CROSS JOIN criterion;
