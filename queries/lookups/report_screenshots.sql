-- For each hit, the steps with a screenshot in the sessions behind it, the most telling first: the step that
-- the evidence cites, then one on the element, then one on the page. A few are kept, in case a file is gone.
WITH cited AS (
    SELECT
        passing.run, passing.run_id, passing.defect_id, passing.finding, passing.closeness, findings.type,
        findings.summary, evidence.session_id, evidence.seq,
        coalesce(evidence.page, findings.page) AS page, coalesce(evidence.element, findings.element) AS element
    FROM passing
    JOIN findings USING (finding)
    JOIN evidence USING (finding)
    WHERE usable AND passing.run IN (SELECT run FROM runs WHERE copy_of IS NULL)
),
steps AS (
    SELECT
        cited.* EXCLUDE (seq), events.seq, events.screenshot, events.page AS step_page,
        cited.page IS NOT DISTINCT FROM defects.page AS at_the_defect,
        CASE
            WHEN events.seq = cited.seq THEN 1
            WHEN events.page = cited.page AND events.element = cited.element THEN 2
            WHEN events.page = cited.page THEN 3
        END AS distance
    FROM cited
    JOIN defects USING (defect_id)
    JOIN events ON events.run_id = cited.run_id AND events.session_id = cited.session_id
    WHERE events.screenshot IS NOT NULL
)
SELECT steps.run_id, defect_id, basis, type, summary, steps.page, steps.element, session_id, seq, step_page, screenshot
FROM steps
JOIN (SELECT run, defect_id, basis FROM verdicts) USING (run, defect_id)
JOIN (SELECT defect_id, position FROM defects) USING (defect_id)
WHERE distance IS NOT NULL
QUALIFY row_number() OVER (
    PARTITION BY run, defect_id ORDER BY closeness DESC, at_the_defect DESC, distance, finding, session_id, seq
) <= 5
ORDER BY position, run, closeness DESC, at_the_defect DESC, distance, finding, session_id, seq;
