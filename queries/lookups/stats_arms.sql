-- Each arm in each pairing, controls included: how many sessions ended at a limit, and, where personas
-- walked it more than once, each persona's count, sum and sum of squares over its runs.
WITH catches AS (
    SELECT run_id, session_id, bool_or(caught) AS caught FROM gathered_encounters WHERE planted GROUP BY ALL
),
by_run AS (
    SELECT
        arm, pairing, population, persona, run,
        avg(steps) AS steps, avg(completed::INTEGER) AS completion, avg(caught::INTEGER) AS catch
    FROM gathered_walks LEFT JOIN catches USING (run_id, session_id)
    WHERE persona IS NOT NULL AND copy_of IS NULL
    GROUP BY ALL
),
by_persona AS (
    SELECT
        arm, pairing, count(*) AS runs,
        (count(steps), sum(steps), sum(steps ** 2)) AS steps,
        (count(completion), sum(completion), sum(completion ** 2)) AS completion,
        (count(catch), sum(catch), sum(catch ** 2)) AS catch
    FROM by_run GROUP BY arm, pairing, population, persona
),
repeated AS (
    SELECT arm, pairing, list(steps) AS steps, list(completion) AS completion, list(catch) AS catch
    FROM by_persona GROUP BY arm, pairing HAVING max(runs) > 1
),
totals AS (
    SELECT
        arm, pairing, min(run) AS first_run, count(DISTINCT run) AS runs, count(*) AS sessions,
        count(at_limit) AS ended, count(*) FILTER (at_limit) AS at_limit
    FROM gathered_walks WHERE copy_of IS NULL GROUP BY ALL
)
SELECT totals.* EXCLUDE (first_run), steps, completion, catch
FROM totals
LEFT JOIN repeated ON repeated.arm IS NOT DISTINCT FROM totals.arm AND repeated.pairing IS NOT DISTINCT FROM totals.pairing
ORDER BY min(first_run) OVER (PARTITION BY totals.pairing), totals.arm IS NOT NULL, first_run;
