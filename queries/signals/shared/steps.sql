-- The valid events that matter because of what came just before or after them: a click that may have gone
-- unanswered, a change of page, and each end of a session.
--
-- `state` is the page's state before a step, so a step's effect shows in the state of the next. A window
-- with no ORDER BY needs no sort, and so is several times quicker, but it takes the events as they are
-- stored. in_order.sql tells whether that was right. Texts are compared with their neighbours as hashes.
CREATE OR REPLACE TABLE stored_steps AS
WITH hashed AS (
    SELECT
        run_id, session_id, seq, page, to_page, element, spellings, changed, doubt IS NOT NULL AS is_doubted,
        hash(run_id, session_id) AS session,
        hash(page) AS place,
        if(state IS NULL, NULL, hash(state)) AS look,
        if(spellings IS NULL, NULL, hash(spellings)) AS names,
        action = 'click' AND coalesce(NOT changed, to_page = page, true) AS unanswered
    FROM ordered_events
    WHERE valid
),
aimed AS (
    SELECT
        *,
        if(to_page IS NULL, place, hash(to_page)) AS end_place,
        if(unanswered AND element IS NOT NULL, hash(session, place, element), NULL) AS target
    FROM hashed
),
neighboured AS (
    SELECT
        *,
        session IS DISTINCT FROM lag(session) OVER () AS is_first,
        session IS DISTINCT FROM lead(session) OVER () AS is_last,
        lag(seq) OVER () AS last_seq, lag(end_place) OVER () AS last_place, lead(place) OVER () AS next_place,
        lag(look) OVER () AS last_look, lead(look) OVER () AS next_look,
        lag(target) OVER () AS last_target, lead(target) OVER () AS next_target,
        lag(names) OVER () AS last_names, lag(changed) OVER () AS last_changed
    FROM aimed
),
compared AS (
    SELECT
        run_id, session_id, session, seq, page, to_page, element, spellings, changed, is_doubted,
        is_first, is_last, unanswered,
        NOT is_first AND seq <= last_seq AS is_misplaced,
        is_first OR place <> last_place AS has_moved,
        NOT is_last AND look = next_look AND (place = next_place OR page IS NULL OR next_place = hash(NULL::VARCHAR))
            AS state_stays,
        look = last_look AS state_as_before,
        -- The rows of a list may share a name, and are then told apart by their other spellings.
        target = last_target AND coalesce(names = last_names, true)
            AND coalesce(NOT last_changed, look IS NOT DISTINCT FROM last_look) AS repeats,
        target = next_target AND look IS NOT DISTINCT FROM next_look AS is_repeated
    FROM neighboured
)
SELECT
    * EXCLUDE (unanswered, is_repeated),
    unanswered AND (NOT changed OR is_doubted OR state_stays OR repeats OR is_repeated OR getvariable('streak') = 1)
        AS is_suspect
FROM compared
WHERE is_suspect OR has_moved OR to_page IS NOT NULL OR is_last OR is_misplaced;

CREATE OR REPLACE VIEW steps AS FROM stored_steps ANTI JOIN unusable USING (run_id, session_id);
