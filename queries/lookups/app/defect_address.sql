-- A defect's page as it was written, with its element.
SELECT raw_defects.page, defects.element, NULL AS line
FROM raw_defects JOIN defects USING (defect_id)
WHERE defect_id = $defect_id;
