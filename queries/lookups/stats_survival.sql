SELECT defect_id, pairing, population, result, hits, runs
FROM survival JOIN defects USING (defect_id)
ORDER BY position, pairing, population;
