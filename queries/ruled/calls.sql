-- The call that stands on each subject.
CREATE VIEW calls AS
SELECT
    kind, run_id, id,
    coalesce(joint.call, own.call) AS call, coalesce(own.why, joint.why) AS why,
    coalesce(own.authors, joint.authors) AS authors,
    coalesce(stale, false) AND joint.call IS NULL AS stale,
    coalesce(implied, false) AS implied, as_ruled, outcome_as_ruled
FROM own_calls AS own
FULL JOIN joint_calls AS joint USING (kind, run_id, id);
