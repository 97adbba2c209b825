-- One row for each incident that study.toml doesn't ignore, with the finding that it belongs to.
-- A finding's id is a hash of its type, page and element, so it is the same each time that it is detected.
CREATE TABLE evidence AS
WITH placed AS (
    SELECT incidents.* EXCLUDE (page), incidents.page, pages.page AS scored_page
    FROM incidents LEFT JOIN pages ON pages.written = incidents.page
),
ignored_kinds AS (
    SELECT DISTINCT type, page, element, spellings
    FROM (SELECT DISTINCT type, page, scored_page, element, spellings FROM placed SEMI JOIN ignored USING (type))
    JOIN ignored USING (type)
    WHERE if(
        element IS NULL,
        plain_page(name) IN (plain_page(page), scored_page) AND starts_with(name, '/'),
        list_contains(spelling_keys(element, spellings), spelling_key(name))
    )
)
SELECT
    run_id,
    's' || left(md5(concat_ws(chr(31), type, coalesce(scored_page, ''), element, fingerprint)), 10) AS finding_id,
    session_id, seq, type, page, element, spellings, certain, fingerprint, detail
FROM placed
ANTI JOIN ignored_kinds AS kind
    ON kind.type = placed.type AND kind.page IS NOT DISTINCT FROM placed.page
    AND kind.element IS NOT DISTINCT FROM placed.element AND kind.spellings IS NOT DISTINCT FROM placed.spellings;
