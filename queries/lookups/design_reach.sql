-- Each pilot session that came to a defect's page: whether it reached the defect's place, its clicks from
-- its first on the element onwards, and whether a finding there would have counted with nothing planted.
WITH steps AS (
    SELECT
        session, page, to_page, action, element, spellings,
        count_if(action = 'click') OVER (PARTITION BY session ORDER BY seq DESC) AS clicks_left
    FROM events JOIN pilot USING (run_id, session_id)
    WHERE valid
),
visits AS (
    SELECT
        session, position, action, clicks_left,
        same_element(spelling_keys(steps.element, spellings), spelling_keys) AS on_it
    FROM steps JOIN defects USING (page)
    UNION ALL BY NAME
    SELECT session, position FROM steps JOIN defects ON defects.page = to_page
),
met AS (
    SELECT
        session, position,
        coalesce(bool_or(on_it AND handles(action)), false) AS handled,
        coalesce(max(clicks_left) FILTER (on_it AND action = 'click'), 0) AS budget
    FROM visits GROUP BY session, position
)
SELECT defect_id, session, element IS NULL OR handled AS reached, budget::BIGINT AS budget
FROM met JOIN defects USING (position)
ORDER BY position, session;
