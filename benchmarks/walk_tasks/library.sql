-- Made-up books and authors, for the two apps that show a database.
CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
INSERT INTO authors VALUES (1, 'Odile Marsh', 'Wales'), (2, 'Imre Vale', 'Hungary'), (3, 'Tess Okoro', 'Ghana');
CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, genre TEXT, year INTEGER, author_id INTEGER REFERENCES authors (id));
INSERT INTO books VALUES
  (1, 'The Quiet Harbour', 'novel', 2011, 1), (2, 'Salt Roads', 'travel', 1998, 2), (3, 'Winter Bees', 'novel', 2020, 3),
  (4, 'Nine Bridges', 'travel', 2004, 2), (5, 'A Lantern Year', 'novel', 1987, 1);
CREATE TABLE drafts (id INTEGER PRIMARY KEY, words TEXT);
