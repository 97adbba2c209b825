SELECT notice, routine FROM notices
UNION ALL SELECT notice, false FROM reading_notices
ORDER BY notice;
