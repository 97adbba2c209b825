-- What a run lists as scanned, with a defect's own page first.
SELECT page, looked_at, every_rule, ran, broke, count(*) OVER () AS total FROM scanned_pages
WHERE run_id = $run_id
ORDER BY page IS DISTINCT FROM $page, page
LIMIT 200;
