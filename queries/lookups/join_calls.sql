-- Works out `joint_calls` again for the runs in $run_ids, a JSON list. Only a subject's own call passes to
-- the other layer, so a finding that makes two hits never carries a call from one to the other.
MERGE INTO joint_calls
USING (
    WITH own AS (
        FROM own_calls WHERE call IS NOT NULL AND run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]')))
    ),
    on_findings AS (
        SELECT run_id, id AS finding_id, call, call IN ('false_alarm', 'pre_existing') AS dismissed, why, authors
        FROM own WHERE kind = 'finding'
    ),
    on_verdicts AS (
        SELECT run_id, id AS defect_id, call, overturned_to, outright, why, authors FROM own WHERE kind = 'verdict'
    ),
    behind AS (
        SELECT run_id, defect_id, finding_id, closeness, count(*) OVER (PARTITION BY finding) > 1 AS shared
        FROM passing SEMI JOIN own USING (run_id)
    ),
    noticing AS (
        SELECT run_id, defect_id, finding_id FROM alarms SEMI JOIN own USING (run_id) WHERE counts
    ),
    from_findings AS (
        SELECT
            run_id, defect_id,
            CASE
                WHEN count(call) < count(*) THEN NULL
                WHEN bool_or(call = 'confirmed') THEN 'upheld'
                WHEN bool_and(dismissed) THEN 'overturned'
                WHEN bool_or(call = 'disputed') THEN 'disputed'
                ELSE 'unsure'
            END AS their_call,
            bool_or(call = 'confirmed' AND NOT shared) AS any_confirmed,
            basis_name(max(closeness) FILTER (dismissed IS NOT true)) AS basis_left,
            min(why) AS their_why, string_agg(DISTINCT authors, ', ' ORDER BY authors) AS their_authors
        FROM behind LEFT JOIN on_findings USING (run_id, finding_id)
        GROUP BY run_id, defect_id
    ),
    still_noticed AS (
        SELECT DISTINCT run_id, true AS elsewhere
        FROM noticing LEFT JOIN on_findings USING (run_id, finding_id) WHERE dismissed IS NOT true
    ),
    judged AS (
        SELECT
            run_id, defect_id, call, their_call, their_why, their_authors, verdict, outcome,
            coalesce(
                (call IN ('upheld', 'qualified') AND their_call = 'overturned') OR (call = 'overturned' AND any_confirmed), false
            ) AS contradicted,
            CASE
                WHEN call = 'overturned' THEN coalesce(overturned_to, verdict)
                WHEN call IS NULL AND their_call = 'overturned' THEN 'miss'
                ELSE verdict
            END AS as_ruled,
            CASE
                -- A miss that was overturned has no basis, so it gets the weaker one.
                WHEN as_ruled = 'hit' THEN coalesce(basis_left, basis, 'page')
                WHEN outcome IS NULL AND as_ruled <> 'miss' THEN NULL
                WHEN elsewhere AND outright IS NOT true THEN 'elsewhere'
                WHEN as_ruled = 'no_effect' THEN 'no_effect'
                ELSE 'missed'
            END AS outcome_as_ruled
        FROM verdicts
        SEMI JOIN own USING (run_id)
        LEFT JOIN on_verdicts USING (run_id, defect_id)
        LEFT JOIN from_findings USING (run_id, defect_id)
        LEFT JOIN still_noticed USING (run_id)
    ),
    from_verdicts AS (
        SELECT
            run_id, finding_id,
            CASE
                WHEN bool_or(call IN ('upheld', 'qualified')) THEN 'confirmed'
                WHEN count(call) < count(*) THEN NULL
                WHEN bool_and(call = 'overturned') THEN 'false_alarm'
                WHEN bool_or(call = 'disputed') THEN 'disputed'
                ELSE 'unsure'
            END AS their_call,
            bool_or(contradicted AND call = 'overturned' AND NOT shared) AS against_confirming,
            bool_or(contradicted AND call <> 'overturned') AS against_dismissing,
            min(why) AS their_why, min(authors) AS their_authors
        FROM behind
        JOIN (SELECT run_id, defect_id, contradicted FROM judged) USING (run_id, defect_id)
        LEFT JOIN on_verdicts USING (run_id, defect_id)
        GROUP BY run_id, finding_id
        UNION ALL
        SELECT run_id, finding_id, 'false_alarm', false, false, why, authors
        FROM noticing JOIN on_verdicts USING (run_id, defect_id) WHERE outright
    )
    SELECT
        'verdict' AS kind, run_id, defect_id AS id, if(contradicted, 'disputed', coalesce(call, their_call)) AS joint_call,
        if(their_call IS NULL, NULL, their_why), if(their_call IS NULL, NULL, their_authors),
        call IS NULL AND their_call IS NOT NULL, as_ruled, outcome_as_ruled
    FROM judged
    WHERE joint_call IS NOT NULL OR outcome_as_ruled IS DISTINCT FROM outcome
    UNION ALL
    SELECT
        'finding', run_id, finding_id,
        CASE
            WHEN call IS NULL THEN their_call
            WHEN if(dismissed, against_dismissing, call = 'confirmed' AND against_confirming) THEN 'disputed'
        END AS joint_call,
        their_why, their_authors, call IS NULL, NULL, NULL
    FROM from_verdicts LEFT JOIN on_findings USING (run_id, finding_id)
    WHERE joint_call IS NOT NULL
) USING (kind, run_id, id)
WHEN MATCHED THEN UPDATE
WHEN NOT MATCHED THEN INSERT
WHEN NOT MATCHED BY SOURCE AND joint_calls.run_id IN (SELECT unnest(from_json($run_ids, '["VARCHAR"]'))) THEN DELETE;
