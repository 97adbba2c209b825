SELECT defect_id, description, page, element FROM defects ORDER BY position;
