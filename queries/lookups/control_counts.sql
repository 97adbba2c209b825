SELECT count(*) AS controls, count(*) FILTER (counted_findings > 0) AS with_findings FROM runs WHERE is_control;
