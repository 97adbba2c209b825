SELECT page FROM arrivals WHERE run_id = $run_id AND arrived AND page IS NOT NULL ORDER BY page;
