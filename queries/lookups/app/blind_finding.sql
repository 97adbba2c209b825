-- One finding of the blind queue, with its sessions and the places where they saw it.
SELECT
    label, type, page, element, summary,
    coalesce((SELECT max(session) FROM evidence WHERE place = $place), affected) AS sessions,
    (SELECT list(DISTINCT concat_ws(' ', page, element)) FROM evidence WHERE place = $place) AS seen_at
FROM findings
WHERE place = $place;
