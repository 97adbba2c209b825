-- Ids that look the same as another, and differ only in whether an accent is stored apart from its letter.
WITH accented AS (
    SELECT {key} FROM {rivals} WHERE strlen({id}) <> length({id}) GROUP BY ALL
),
twins AS (
    SELECT {key} FROM accented QUALIFY count(*) OVER (PARTITION BY nfc_normalize(concat_ws(chr(10), {key}))) > 1
)
SELECT min(rowid) AS first_row, {key}
FROM {table} SEMI JOIN twins USING ({key})
WHERE {id} <> nfc_normalize({id})
GROUP BY ALL
ORDER BY first_row
LIMIT 50;
