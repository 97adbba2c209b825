-- Counts the rows of `encounters`, or of a copy of them, for each verdict.
CREATE MACRO count_sessions(encounter_table) AS TABLE
WITH stacked AS (
    SELECT run_id, defect_id, session_id, caught, arrived, reached, qualifying, masked
    FROM query_table(encounter_table) WHERE planted
    UNION ALL BY NAME
    -- A verdict with no usable session still has its row, with 0 wherever the count exists.
    SELECT
        run_id, arms.defect_id, if(has_events, false, NULL) AS arrived, arrived AS reached,
        if(streak IS NULL, NULL, arrived) AS qualifying, qualifying AS masked
    FROM arms JOIN runs USING (run) LEFT JOIN streak_lengths ON streak_lengths.defect_id = arms.defect_id
)
SELECT
    run_id, defect_id, count(session_id) AS usable, count(*) FILTER (caught) AS caught,
    sum(arrived::INTEGER)::BIGINT AS arrived, sum(reached::INTEGER)::BIGINT AS reached,
    sum(qualifying::INTEGER)::BIGINT AS qualifying, sum(masked::INTEGER)::BIGINT AS masked
FROM stacked
GROUP BY run_id, defect_id;

-- The sessions behind each verdict. All but `usable` and `caught` are null in a run without events.
CREATE VIEW session_counts AS
WITH every_encounter AS NOT MATERIALIZED (SELECT * FROM encounters)
SELECT * FROM count_sessions('every_encounter');
