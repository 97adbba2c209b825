-- What each usable session did about each defect of its run. Controls have rows too, for a defect that
-- a finding in their set counts for. `clicks` are those on the element, or else on the page.
--
-- The sources are stacked and grouped, not joined, so that any filter on run_id reaches the events.
CREATE VIEW encounters AS
WITH exposed AS NOT MATERIALIZED (
    SELECT run, defect_id, true AS planted FROM arms
    UNION ALL
    SELECT DISTINCT fellow.run, defect_id, false
    FROM support JOIN controls USING (run) JOIN controls AS fellow USING (control_set)
),
watched AS NOT MATERIALIZED (
    SELECT run_id, defects.defect_id, planted, has_events, page, elements, streak
    FROM exposed
    JOIN runs USING (run)
    JOIN defects ON defects.defect_id = exposed.defect_id
    LEFT JOIN streak_lengths ON streak_lengths.defect_id = exposed.defect_id
),
facts AS (
    SELECT sessions.run_id, session_id, defect_id, usable, persona, archetype, planted, has_events, streak, len(elements) AS spellings
    FROM sessions JOIN watched USING (run_id)
    UNION ALL BY NAME
    SELECT
        events.run_id, session_id, defect_id, min(seq) AS arrived_at,
        count(*) FILTER (action = 'click' AND (len(elements) = 0 OR list_contains(elements, element))) AS clicks
    FROM events JOIN watched USING (run_id, page)
    WHERE valid
    GROUP BY ALL
    UNION ALL BY NAME
    SELECT
        streaks.run_id, session_id, defect_id, min(first_seq) AS first_streak_at,
        min(first_seq) FILTER (streaks.page = watched.page AND list_contains(elements, element)) AS streak_on_it_at
    FROM streaks JOIN watched USING (run_id)
    WHERE clicks >= streak
    GROUP BY ALL
    UNION ALL BY NAME
    SELECT run_id, session_id, landings.defect_id, true AS caught
    FROM landings JOIN runs USING (run)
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
    if(has_events, arrived_at IS NOT NULL, NULL) AS arrived,
    if(has_events, if(spellings = 0, arrived_at IS NOT NULL, coalesce(judged.clicks, 0) > 0), NULL) AS reached,
    if(has_events AND streak IS NOT NULL, has_streak AND NOT is_masked, NULL) AS qualifying,
    if(has_events AND streak IS NOT NULL, is_masked, NULL) AS masked
FROM judged;
