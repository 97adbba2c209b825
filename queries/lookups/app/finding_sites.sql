SELECT page, element, count(DISTINCT session_id) AS sessions, count(*) OVER () AS total
FROM sites WHERE finding = $finding
GROUP BY page, element ORDER BY sessions DESC, page, element LIMIT 50;
