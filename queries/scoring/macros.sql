-- The small rules that several queries share.

-- A page without scheme, host, query, trailing slash, or a fragment other than a "#/" route.
CREATE MACRO page_path(address) AS
    rtrim(regexp_extract(address, '^(?:(?:[A-Za-z][A-Za-z0-9+.-]*:)?//[^/?#]*)?([^?#]*)', 1), '/');
CREATE MACRO page_route(address) AS
    regexp_replace(regexp_extract(address, '^[^#]*(#/[^?]*)', 1), '^#/+$|/+$', '');
CREATE MACRO plain_page(address) AS
    coalesce(nullif(page_path(address), ''), '/') || page_route(address);

-- For a site and a defect on one page: 2 on the element, 1 on the page only, 0 if it doesn't land.
CREATE MACRO closeness(site_element, defect_elements) AS CASE
    WHEN site_element IS NULL OR len(defect_elements) = 0 THEN 1
    WHEN list_contains(defect_elements, site_element) THEN 2
    ELSE 0
END;
CREATE MACRO basis_name(level) AS CASE level WHEN 2 THEN 'element' WHEN 1 THEN 'page' END;

CREATE MACRO split_list(cell) AS
    list_filter(
        list_transform(string_split(coalesce(cell, ''), ';'), lambda part: trim(part, E' \t\r\n' || chr(160))),
        lambda part: part <> ''
    );
CREATE MACRO is_scored(verdict) AS verdict IN ('hit', 'miss', 'no_effect');
