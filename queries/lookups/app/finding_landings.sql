-- The defects of its own run that a finding lands on.
SELECT
    defect_id, basis_name(max(landings.closeness)) AS basis,
    arg_max_null(obstacle, landings.closeness) AS obstacle,
    coalesce(max(support.support), 0) AS support, coalesce(bool_or(passes), false) AS passes,
    any_value(verdict) AS verdict, any_value(scoreable) AS scoreable, any_value(needed_support) AS needed_support
FROM (FROM landings WHERE finding = $finding AND planted) AS landings
JOIN (SELECT defect_id, verdict, scoreable, needed_support FROM verdicts WHERE run = $run) USING (defect_id)
LEFT JOIN (FROM support WHERE finding = $finding) AS support USING (defect_id)
GROUP BY defect_id
ORDER BY passes DESC, basis, defect_id;
