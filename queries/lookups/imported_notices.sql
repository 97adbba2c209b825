-- The notices that hold for a run without the rest of its study.
SELECT notice FROM notices_on_meeting UNION ALL SELECT notice FROM notices_on_scans ORDER BY notice;
