-- A few pictures of each defect, the best first: its run's own, then a step on its element, then one on its page.
-- A step on another element would outline the wrong one.
WITH pictures AS (
    SELECT arms.defect_id, 0 AS distance, screenshot FROM arms JOIN runs USING (run)
    UNION ALL
    SELECT defects.defect_id, if(events.element IS NULL, 2, 1), events.screenshot
    FROM events
    JOIN runs USING (run_id)
    JOIN arms USING (run)
    JOIN defects ON defects.defect_id = arms.defect_id AND defects.page = events.page
    WHERE events.screenshot IS NOT NULL
        AND (events.element IS NULL OR same_element(spelling_keys(events.element, events.spellings), spelling_keys))
)
SELECT defect_id, list(screenshot ORDER BY distance, screenshot)[:5] AS screenshots
FROM pictures WHERE screenshot IS NOT NULL GROUP BY defect_id;
