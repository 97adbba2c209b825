SELECT population AS reference, EXISTS (FROM sessions) AS has_sessions, EXISTS (FROM copies) AS has_copies
FROM reference;
