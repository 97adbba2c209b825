SELECT run_id, finding_id, class, call, type, page, element, certainty FROM ruled_findings ORDER BY run, finding;
