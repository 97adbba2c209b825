-- Whether a detector's controls show that it raises no alarm by chance, for each population and pairing.
-- `stray_controls` have an alarm that not all the others have. A control without enough usable sessions shows
-- nothing, and a copy shows nothing new.
CREATE TABLE steadiness AS
WITH witnesses AS (
    SELECT run, pairing_set, population, count(*) OVER (PARTITION BY pairing_set) AS total
    FROM runs LEFT JOIN (SELECT run_id, rerun FROM copies) USING (run_id) CROSS JOIN criterion
    WHERE is_control AND status = 'ok' AND NOT no_usable_session AND usable_sessions >= min_sessions
        AND rerun IS NOT false
),
raised AS (
    SELECT
        run, finding, page, element, total, is_named_test(type, fingerprint) AS is_test,
        count(DISTINCT run) OVER (PARTITION BY pairing_set, type, page, key) AS at_its_place,
        count(DISTINCT run) OVER (PARTITION BY pairing_set, type, if(is_test, NULL, page), fingerprint) AS with_its_fingerprint,
        (at_its_place = total AND NOT is_test) OR (with_its_fingerprint = total AND fingerprint IS NOT NULL) AS in_all
    FROM places JOIN witnesses USING (run)
    WHERE counted AND total > 1
),
straying AS (
    SELECT run FROM raised GROUP BY run, finding, page, element HAVING NOT bool_or(in_all)
)
SELECT
    pairing_set, population, count(*) AS controls,
    count(*) FILTER (run IN (SELECT run FROM straying)) AS stray_controls,
    NOT bool_or(run IN (SELECT run FROM places WHERE counted)) OR (controls > 1 AND stray_controls = 0) AS steady
FROM witnesses
GROUP BY pairing_set, population;
