-- The verdicts that tallies count. Of identical runs that is one: the one that a call moved, if any.
CREATE VIEW counted_verdicts AS
FROM ruled_verdicts
QUALIFY row_number() OVER (
    PARTITION BY coalesce(copy_of, run_id), defect_id
    ORDER BY outcome_as_ruled IS NOT DISTINCT FROM outcome, call IS NULL, run
) = 1;
