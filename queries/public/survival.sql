-- Whether each other population agrees with the reference.
CREATE VIEW survival AS
SELECT defect_id, pairing, population, result, hits, runs FROM store.survival;
