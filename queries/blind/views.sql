-- All that a blind reviewer's screens can read. Nothing here has a run, a class, a defect or a verdict,
-- nor the user's own columns, which may name the arm. A finding's id is its turn in the shuffle.
CREATE VIEW findings AS
SELECT
    turn AS place, turn::VARCHAR AS finding_id,
    md5((SELECT bootstrap_seed FROM store.analysis) || '/' || run_id || '/' || found.finding_id)[:8] AS label,
    type, page, element, summary, affected
FROM shuffle JOIN store.findings AS found USING (finding);

-- Where each finding was seen. Sessions are only numbered, as their ids often hold the run's.
CREATE VIEW evidence AS
SELECT turn AS place, dense_rank() OVER (PARTITION BY turn ORDER BY session_id) AS session, page, element
FROM shuffle JOIN store.evidence USING (finding);

-- The reviewer's own blind calls.
CREATE TABLE calls (place INTEGER, call VARCHAR);
