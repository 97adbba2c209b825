-- Names in the runs table and in study.toml that are probably mistyped.
CREATE TABLE notices_on_setup AS
SELECT format(
    'The pairing ''{}'' is used on {} targets, which therefore share controls. Give each target its own pairing.',
    coalesce(pairing, ''), count(DISTINCT target)
) AS notice
FROM runs GROUP BY pairing HAVING count(DISTINCT target) > 1
UNION ALL
SELECT format('In runs, the {}s ''{}'' and ''{}'' differ only in case, and are scored apart.', kind, min(name), max(name))
FROM (SELECT unnest(['population', 'pairing', 'target']) AS kind, unnest([population, pairing, target]) AS name FROM runs)
GROUP BY kind, lower(name) HAVING count(DISTINCT name) > 1
UNION ALL
SELECT format('study.toml has a ceiling for ''{}'', which is not in the defects table.', defect_id)
FROM ceilings ANTI JOIN defects USING (defect_id)
UNION ALL
SELECT format('study.toml names the reference population ''{}'', which no run has.', reference_population)
FROM analysis
WHERE reference_population IS NOT NULL AND EXISTS (FROM runs WHERE NOT is_control)
    AND NOT EXISTS (FROM runs WHERE population = reference_population)
    AND NOT EXISTS (FROM raw_plan WHERE population = reference_population);
