-- Findings that lost their last evidence row to unusable sessions, or their last site to the arrival rule.
CREATE TABLE discards AS
SELECT finding, 'unusable' AS cause FROM evidence GROUP BY finding HAVING NOT bool_or(usable)
UNION ALL
SELECT finding, 'unvisited' FROM pointers WHERE unvisited AND finding NOT IN (SELECT finding FROM sites) GROUP BY finding;
