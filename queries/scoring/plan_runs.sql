-- Each row of the plan (`position`) with the run that fills it (`run`); either is null where it has no partner.
-- A run fills one row at most, so a row that is listed three times takes three runs.
-- An empty population, pairing or replicate in the plan stands for any.
CREATE VIEW plan_runs AS
WITH RECURSIVE every_defect AS (
    SELECT coalesce(list(defect_id), []) AS every FROM defects
),
listed AS (
    SELECT true AS is_plan, rowid AS id, defect_id, population, pairing, replicate, NULL::VARCHAR AS status, 0 AS turn
    FROM raw_plan
    UNION ALL
    -- A failed run holds its row only if the harness made it, and so may try it again or has left it failed.
    SELECT
        false, rowid, defect_id, population, pairing, replicate,
        if(status = 'ok' OR attempts IS NOT NULL OR deviation IS NOT NULL, status, NULL),
        (deviation IS NULL AND status = 'failed')::INTEGER
    FROM raw_runs
),
sides AS (
    SELECT
        * EXCLUDE (defect_id, every),
        list_sort(list_distinct(if(list_contains(split_list(defect_id), '*'), every, split_list(defect_id)))) AS planted
    FROM listed CROSS JOIN every_defect
),
-- Equal rows and runs pair off first, and then the rows that leave more and more of their columns open.
rounds(round, wanted_status, any_population, any_pairing, any_replicate) AS (
    VALUES
        (1, 'ok', false, false, false),
        (2, 'ok', false, false, true), (3, 'ok', false, true, false), (4, 'ok', true, false, false),
        (5, 'ok', false, true, true), (6, 'ok', true, false, true), (7, 'ok', true, true, false),
        (8, 'ok', true, true, true),
        (9, 'failed', false, false, false)
),
paired AS (
    SELECT 0 AS done, *, NULL::BIGINT AS partner FROM sides
    UNION ALL
    SELECT
        round, is_plan, id, population, pairing, replicate, status, turn, planted,
        coalesce(partner, if(arm IS NOT NULL AND count(*) OVER couple = 2, (sum(id) OVER couple)::BIGINT - id, NULL))
    FROM (
        SELECT *, row_number() OVER (PARTITION BY arm, is_plan ORDER BY turn, id) AS place
        FROM (
            SELECT *, CASE WHEN partner IS NULL AND (is_plan OR status = wanted_status) THEN row(
                planted,
                if(any_population AND NOT is_plan, NULL, population),
                if(any_pairing AND NOT is_plan, NULL, pairing),
                if(any_replicate AND NOT is_plan, NULL, replicate)
            ) END AS arm
            FROM paired JOIN rounds ON round = done + 1
        )
    )
    WINDOW couple AS (PARTITION BY arm, place)
),
settled AS (
    SELECT * FROM paired WHERE done = 9
)
SELECT promised.id AS position, made.id AS run, coalesce(promised.planted, made.planted) AS planted
FROM (FROM settled WHERE is_plan) AS promised
FULL JOIN (FROM settled WHERE NOT is_plan) AS made ON made.id = promised.partner;
