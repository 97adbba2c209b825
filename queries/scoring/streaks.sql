-- Every run's series of unanswered clicks. One is a streak for a signal once `clicks` reaches its `streak`.
CREATE VIEW streaks AS
SELECT * FROM click_series(false);
