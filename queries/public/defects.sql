-- Each planted defect.
CREATE VIEW defects AS
SELECT defect_id, scored.page, scored.element, elements, scored.expects, raw_defects.* EXCLUDE (defect_id, page, element, expects)
FROM store.raw_defects JOIN store.defects AS scored USING (defect_id)
ORDER BY position;
