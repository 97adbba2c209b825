-- One row a defect. `elements` holds every spelling of its element: a cell may be a JSON list of them.
-- A defect with no page that expects its own id is found `by_name`, as in a published table of results.
CREATE TABLE defects AS
WITH listed AS (
    SELECT
        rowid AS position,
        *,
        CASE
            WHEN element IS NULL THEN []
            WHEN is_json_list(element)
                THEN list_transform(json_extract_string(element, '$[*]'), lambda spelling: trim(spelling))
            ELSE [element]
        END AS elements,
        split_list(expects) AS types
    FROM raw_defects
),
unlocatable AS (
    SELECT coalesce(list(type), []) AS types FROM signals WHERE level = 'none'
)
SELECT
    listed.* EXCLUDE (types) REPLACE (pages.page AS page, elements[1] AS element, listed.types AS expects),
    pages.page IS NULL AND listed.types = [listed.defect_id] AS by_name,
    (pages.page IS NOT NULL OR by_name) AND NOT (len(listed.types) > 0 AND list_has_all(unlocatable.types, listed.types))
        AS locatable,
    list_transform(elements, lambda spelling: spelling_key(spelling)) AS spelling_keys
FROM listed
CROSS JOIN unlocatable
LEFT JOIN pages ON pages.written = listed.page
ORDER BY position;
