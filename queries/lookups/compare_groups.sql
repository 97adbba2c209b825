-- Each defect's value in the column named $name, in the order of the defects.
SELECT
    position AS defect, defect_id,
    CASE $name
        WHEN 'defect_id' THEN defect_id
        WHEN 'page' THEN page
        WHEN 'element' THEN element
        WHEN 'expects' THEN nullif(array_to_string(expects, '; '), '')
        WHEN 'dose' THEN dose
        WHEN 'description' THEN description
        WHEN 'blind' THEN blind::VARCHAR
        WHEN 'expected_miss' THEN expected_miss::VARCHAR
        WHEN 'patch' THEN patch
        ELSE nullif(extra[$name], '')
    END AS value
FROM defects
ORDER BY position;
