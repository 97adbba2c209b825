-- Things that scoring accepts, but that are probably mistakes. A `routine` notice describes a study
-- that may well be meant that way, so only the commands that show verdicts repeat it.
CREATE TABLE notices AS
SELECT notice, false AS routine FROM notices_on_setup
UNION ALL SELECT notice, false FROM notices_on_meeting
UNION ALL SELECT notice, false FROM notices_on_scans
UNION ALL SELECT notice, routine FROM notices_on_controls
UNION ALL
SELECT
    format(
        'The run ''{}''{} has the same sessions and events as an earlier one. Identical runs count once, and say '
        'nothing of whether a result would repeat.', arg_min(run_id, run), and_others(count(*), 'run')
    ),
    true
FROM runs WHERE copy_of IS NOT NULL HAVING count(*) > 0;
