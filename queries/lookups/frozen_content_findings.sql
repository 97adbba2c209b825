-- A run's findings, each with its evidence. They go without their ids, which may be renumbered.
SELECT run_id, 'findings' AS part, to_json(struct_pack({cells}, evidence := coalesce(evidence, [])))::VARCHAR AS content
FROM raw_findings
SEMI JOIN wanted USING (run_id)
LEFT JOIN (
    SELECT run_id, finding_id, list_sort(list(struct_pack({evidence_cells})), 'ASC', 'NULLS LAST') AS evidence
    FROM raw_evidence SEMI JOIN wanted USING (run_id)
    GROUP BY ALL
) USING (run_id, finding_id)
