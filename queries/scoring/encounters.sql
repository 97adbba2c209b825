-- A session reaches an element by clicking it, typing into it, choosing from it or ticking it.
CREATE MACRO handles(action) AS action IN ('click', 'type', 'select', 'check');

-- What each usable session did about each defect of its run. Controls have rows too, for the defects of
-- the runs that they control. `clicks` are those on the element, or else on the page.
--
-- The sources are stacked and grouped, not joined, so that any filter on run_id reaches the events.
CREATE VIEW encounters AS
WITH exposed AS NOT MATERIALIZED (
    SELECT run, defect_id, true AS planted FROM arms
    UNION ALL
    SELECT DISTINCT controls.run, defect_id, false
    FROM (SELECT DISTINCT control_set, arms.defect_id FROM arms JOIN runs USING (run)) JOIN controls USING (control_set)
),
watched AS NOT MATERIALIZED (
    SELECT run_id, defects.defect_id, planted, has_events, page, spelling_keys, if(planted, streak, NULL) AS streak
    FROM exposed
    JOIN runs USING (run)
    JOIN defects ON defects.defect_id = exposed.defect_id
    LEFT JOIN streak_lengths ON streak_lengths.defect_id = exposed.defect_id
),
on_its_page AS NOT MATERIALIZED (
    SELECT
        events.run_id, session_id, defect_id, action,
        len(spelling_keys) = 0 OR same_element(spelling_keys(element, spellings), spelling_keys) AS on_it
    FROM events JOIN watched USING (run_id, page)
    WHERE valid
),
facts AS (
    SELECT sessions.run_id, session_id, defect_id, usable, persona, archetype, planted, has_events, streak, len(spelling_keys) > 0 AS has_element
    FROM sessions JOIN watched USING (run_id)
    UNION ALL BY NAME
    SELECT
        run_id, session_id, defect_id, true AS visited,
        count(*) FILTER (action = 'click' AND on_it) AS clicks,
        bool_or(handles(action) AND on_it) AS handled
    FROM on_its_page
    GROUP BY ALL
    UNION ALL BY NAME
    SELECT DISTINCT events.run_id, session_id, defect_id, true AS visited
    FROM events JOIN watched ON watched.run_id = events.run_id AND watched.page = to_page
    WHERE valid
    UNION ALL BY NAME
    SELECT
        streaks.run_id, session_id, defect_id, min(first_seq) AS first_streak_at,
        min(first_seq) FILTER (
            CASE WHEN streaks.page = watched.page THEN same_element(spelling_keys(element, spellings), spelling_keys) END
        ) AS streak_on_it_at
    FROM streaks(true) AS streaks JOIN watched USING (run_id)
    WHERE clicks >= streak
    GROUP BY ALL
    UNION ALL BY NAME
    SELECT run_id, session_id, landings.defect_id, true AS caught
    FROM distinct_landings AS landings JOIN runs USING (run)
    WHERE counts AND session_id IS NOT NULL
),
gathered AS (
    SELECT run_id, session_id, defect_id, max(COLUMNS(* EXCLUDE (run_id, session_id, defect_id)))
    FROM facts GROUP BY ALL
),
judged AS (
    SELECT
        *, caught IS NOT NULL AS is_caught, streak_on_it_at IS NOT NULL AS has_streak,
        has_streak AND NOT is_caught AND first_streak_at < streak_on_it_at AS is_masked
    FROM gathered WHERE usable
)
SELECT
    run_id, session_id, defect_id, planted, persona, archetype, is_caught AS caught,
    if(has_events, coalesce(clicks, 0), NULL) AS clicks,
    if(has_events, visited IS NOT NULL, NULL) AS arrived,
    if(has_events, coalesce(if(has_element, handled, visited), false), NULL) AS reached,
    if(has_events AND streak IS NOT NULL, has_streak AND NOT is_masked, NULL) AS qualifying,
    if(has_events AND streak IS NOT NULL, is_masked, NULL) AS masked
FROM judged;
