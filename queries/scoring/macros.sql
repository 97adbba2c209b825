-- The small rules that several queries share.

-- A page without scheme, host, query, trailing slash, or a fragment other than a "#/" route.
CREATE MACRO page_path(address) AS
    rtrim(regexp_extract(address, '^(?:(?:[A-Za-z][A-Za-z0-9+.-]*:)?//[^/?#]*)?([^?#]*)', 1), '/');
CREATE MACRO page_route(address) AS
    regexp_replace(regexp_extract(address, '^[^#]*(#/[^?]*)', 1), '^#/+$|/+$', '');
CREATE MACRO plain_page(address) AS
    coalesce(nullif(page_path(address), ''), '/') || page_route(address);

-- An address without the session id that Java, PHP and ASP.NET servers put in its path.
CREATE MACRO without_session(address) AS
    regexp_replace(
        address,
        '(?i);(?:(?:j|php)?sess(?:ion)?(?:_?id)?|sid|cfid|(?:cf)?token)=[^/?#;]*|/\((?:[A-Z]\([\w-]+\))+\)',
        '',
        'g'
    );

-- Escapes that don't spell UTF-8 stay as they are.
CREATE MACRO percent_decoded(text) AS nfc_normalize(coalesce(try(url_decode(text)), text));

-- The "key=value" parts of an address's query, and of the query of its "#/" route.
CREATE MACRO query_parts(address) AS
    string_split(
        regexp_extract(address, '^[^?#]*\?([^#]*)', 1) || '&' || regexp_extract(address, '^[^#]*#/[^?]*\?(.*)', 1), '&'
    );
CREATE MACRO query_key(part) AS split_part(part, '=', 1);

-- An element without the quotes around its attribute values: [name="q"], [name='q'] and [name=q] are one.
CREATE MACRO spelling_key(element) AS CASE
    WHEN contains(element, '[') AND (contains(element, '"') OR contains(element, '''') OR contains(element, ' '))
    THEN regexp_replace(
        regexp_replace(element, '\s*=\s*(?:"((?:[^"\\]|\\.)*)"|''((?:[^''\\]|\\.)*)'')?', '=\1\2', 'g'),
        '\\(["''])', '\1', 'g'
    )
    ELSE element
END;
CREATE MACRO is_json_list(cell) AS regexp_matches(cell, '^\[\s*["\]]') AND json_valid(cell);

-- The keys of an element and of its other spellings, which are a JSON list. Null if there is no element.
CREATE MACRO spelling_keys(element, spellings) AS CASE
    WHEN element IS NULL THEN NULL
    WHEN spellings IS NULL THEN [spelling_key(element)]
    ELSE list_transform(
        [element] || coalesce(try(json_extract_string(spellings, '$[*]')), []), lambda name: spelling_key(trim(name))
    )
END;
CREATE MACRO same_element(keys, other_keys) AS
    if(len(keys) = 1, list_contains(other_keys, keys[1]), list_has_any(keys, other_keys));

-- A finding's `also_at`, a JSON list of [page, element]. Anything else names no place.
CREATE MACRO further_places(also_at) AS
    list_filter(try(from_json(also_at, '[["VARCHAR"]]')), lambda place: place[1] <> '');

-- For a site and a defect on one page: 2 on the element, 1 on the page only, 0 if it doesn't land.
CREATE MACRO closeness(site_keys, defect_keys) AS CASE
    WHEN site_keys IS NULL OR len(defect_keys) = 0 THEN 1
    WHEN same_element(site_keys, defect_keys) THEN 2
    ELSE 0
END;
CREATE MACRO basis_name(level) AS CASE level WHEN 2 THEN 'element' WHEN 1 THEN 'page' END;

-- The pass rule: the support that a finding must have to make a hit.
CREATE MACRO needed_support(min_support, margin, control_support) AS
    greatest(1, min_support, if(margin = 0, 0, coalesce(control_support, 0) + margin));

CREATE MACRO split_list(cell) AS
    list_filter(
        list_transform(string_split(coalesce(cell, ''), ';'), lambda part: trim(part, E' \t\r\n' || chr(160))),
        lambda part: part <> ''
    );
-- A test is known by its name, wherever it fails.
CREATE MACRO is_named_test(type, fingerprint) AS type = 'test_failed' AND fingerprint IS NOT NULL;
CREATE MACRO is_scored(verdict) AS verdict IN ('hit', 'miss', 'no_effect');
CREATE MACRO is_scoreable(verdict) AS verdict IN ('hit', 'miss');
CREATE MACRO is_noticed(outcome) AS outcome IN ('element', 'page', 'elsewhere');

-- Parts of a notice's sentence.
CREATE MACRO of_population(name) AS coalesce(' of ''' || name || '''', '');
CREATE MACRO and_others(total, noun) AS CASE
    WHEN total = 1 THEN ''
    WHEN total = 2 THEN format(' (and 1 other {})', noun)
    ELSE format(' (and {:,} other {}s)', total - 1, noun)
END;
