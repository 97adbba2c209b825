-- Controls that are missing, or that can't show what the clean app gives.
CREATE TABLE notices_on_controls AS
WITH uncontrolled AS (
    SELECT DISTINCT population FROM runs WHERE NOT is_control AND NOT population_has_control
),
in_use AS (
    SELECT run, run_id, no_usable_session FROM runs
    WHERE run IN (SELECT run FROM controls WHERE control_set IN (SELECT control_set FROM runs WHERE NOT is_control))
),
marked AS (
    -- A fingerprint that no importer made is the user's own, and may mean something else.
    SELECT
        raw_findings.rowid::INTEGER AS finding, run, is_control, control_set, type, page, element, summary, fingerprint,
        NOT (starts_with(fingerprint, 'text:') OR starts_with(fingerprint, 'tool:')) AS is_own
    FROM raw_findings JOIN runs USING (run_id) WHERE fingerprint IS NOT NULL AND NOT is_named_test(type, fingerprint)
)
SELECT
    format(
        'There is no control run{}, so a hit may be something that the detector reports anyway. To tell, add a '
        'run of the app with no defect.',
        if(EXISTS (FROM runs WHERE population_has_control), of_population(min(population)) || and_others(count(*), 'population'), '')
    ) AS notice,
    true AS routine
FROM uncontrolled HAVING count(*) > 0
UNION ALL
SELECT
    format(
        'The control ''{}''{} has no usable session, so it can''t show what the detector reports anyway. Make it '
        'again, or set its status to failed.', min(run_id), and_others(count(*), 'control')
    ),
    false
FROM in_use WHERE no_usable_session HAVING count(*) > 0
UNION ALL (
    SELECT
        format(
            'In the control ''{}'', {} failed on the page ''{}''{}, so older findings there may be counted as new. Make '
            'the control again.',
            run_id, if(looked_at, format('the rule ''{}''', list_min(broke)), 'the scan'), page, and_others(count(*) OVER (), 'page')
        ),
        false
    FROM scanned_pages JOIN in_use USING (run_id)
    WHERE NOT looked_at OR NOT list_has_all(ran, broke)
    ORDER BY run, page LIMIT 1
)
UNION ALL
SELECT
    'Some findings have the type, page and element of a control''s, but another fingerprint, so they count as new. '
    'If that column means something else, put fingerprint = "" under [columns.findings] in study.toml.',
    false
WHERE EXISTS (
    FROM (FROM marked WHERE NOT is_control AND (is_own OR NOT EXISTS (FROM paired)) AND finding NOT IN (SELECT finding FROM paired)) AS seeded
    JOIN (SELECT marked.* REPLACE (controls.control_set AS control_set) FROM marked JOIN controls USING (run)) AS clean
        ON clean.control_set = seeded.control_set AND clean.type = seeded.type
        AND clean.element IS NOT DISTINCT FROM seeded.element
        AND plain_page(clean.page) IS NOT DISTINCT FROM plain_page(seeded.page)
    WHERE clean.fingerprint <> seeded.fingerprint AND (seeded.is_own OR clean.summary IS NOT DISTINCT FROM seeded.summary)
)
UNION ALL
SELECT
    'All the findings of a run have one fingerprint, so the baseline can''t tell them apart by their element. '
    'If that column means something else, put fingerprint = "" under [columns.findings] in study.toml.',
    false
FROM (
    SELECT count(DISTINCT fingerprint) AS fingerprints, count(DISTINCT (type, page)) AS kinds
    FROM marked WHERE is_own GROUP BY run
)
HAVING max(fingerprints) = 1 AND max(kinds) > 1 AND EXISTS (FROM paired);
