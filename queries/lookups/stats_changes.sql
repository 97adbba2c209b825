-- How the personas that walked both a seeded arm and its controls changed, as sums for each measure and archetype.
-- A persona counts once: its sessions, reruns and populations are averaged. There is a `pooled` row for
-- each defect and pairing, and a row for each population.
WITH met AS (
    SELECT
        walk.run, control_set, planted, arm, position, pairing, population, walk.persona, min(walk.archetype) AS archetype,
        avg(completed::INTEGER) AS completion, avg(steps) AS steps,
        avg(reached::INTEGER) FILTER (page IS NOT NULL) AS reach
    FROM gathered_walks AS walk
    JOIN gathered_encounters USING (run_id, session_id)
    JOIN defects USING (defect_id)
    -- A control that is a copy stays, since it may be the only control of its replicate.
    WHERE walk.persona IS NOT NULL AND NOT (planted AND copy_of IS NOT NULL)
    GROUP BY ALL
),
clean AS (
    SELECT controls.control_set, position, persona, avg(COLUMNS('^(completion|steps|reach)$'))
    FROM met JOIN controls USING (run) GROUP BY ALL
),
paired AS (
    SELECT
        seeded.run, arm, position, pairing, population, persona, archetype,
        unnest(['completion', 'steps', 'reach']) AS measure,
        unnest([clean.completion, clean.steps, clean.reach]) AS control,
        unnest([seeded.completion, seeded.steps, seeded.reach]) AS seeded
    FROM met AS seeded JOIN clean USING (control_set, position, persona)
    WHERE planted
),
personas AS (
    SELECT
        arm, position, pairing, population, grouping(population) = 1 AS pooled, measure,
        min(run) AS run, min(archetype) AS archetype, avg(control) AS control, avg(seeded) AS seeded
    FROM paired
    WHERE control IS NOT NULL AND seeded IS NOT NULL
    GROUP BY arm, position, pairing, measure, persona, ROLLUP (population)
),
archetypes AS (
    -- Rounded, because the order in which threads add numbers up changes their last digits.
    SELECT
        arm, position, pairing, population, pooled, measure, archetype,
        min(run) AS run, count(*) AS size, sum(control) AS control,
        round(sum(seeded - control), 10) AS total, round(sum((seeded - control) ** 2), 10) AS squares,
        min(seeded - control) AS least, max(greatest(seeded, control)) AS longest
    FROM personas GROUP BY ALL
),
summed AS (
    SELECT
        arm, position, pairing, population, pooled, measure, min(run) AS run,
        round(sum(control) / sum(size), 12) AS control, round(min(least), 12) AS least, round(max(longest), 12) AS longest,
        list((archetype, size, total, squares) ORDER BY archetype) AS archetypes
    FROM archetypes GROUP BY ALL
)
SELECT defect_id, arm, pairing, population, pooled, measure, control, least, longest, archetypes
FROM summed JOIN defects USING (position)
ORDER BY position, min(run) OVER (PARTITION BY pairing), arm, NOT pooled, min(run) OVER (PARTITION BY population), measure;
