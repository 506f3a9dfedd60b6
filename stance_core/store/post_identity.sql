-- What `post_identity.py` compares posts by.

-- A second post with a taken id is stored as `id~1a2b3c4d`. This gives the id back.
CREATE OR REPLACE TEMP MACRO stem(id) AS if(contains(id, '~'), regexp_replace(id, '~[0-9a-f]{8}$', ''), id);

-- Also without rtweet's `x`, and without a Bluesky address's account, which exports replace.
CREATE OR REPLACE TEMP MACRO id_key(id) AS
if(id[1] IN ('a', 'x'), regexp_replace(stem(id), '^x(\d+)$|^at://[^/]+', '\1'), stem(id));

-- Made from the row's content, or rounded by a spreadsheet.
CREATE OR REPLACE TEMP MACRO is_made_id(id) AS regexp_full_match(stem(id), '[0-9a-f]{16}(-\d+)?|\d{15}0{3,}');

-- A platform's own id, which names one post however its author is keyed.
CREATE OR REPLACE TEMP MACRO is_platform_id(id) AS
regexp_full_match(stem(id), 'x?\d{15,}|at://.*') AND NOT ends_with(stem(id), '000');

-- From an export of ours, with pseudonyms for accounts.
CREATE OR REPLACE TEMP MACRO is_masked(id, author, text) AS
regexp_matches(concat_ws(' ', id, author, text), 'anon-[0-9a-f]{16}');

CREATE OR REPLACE TEMP MACRO is_cut(text) AS regexp_matches(text, '(…|\.\.\.)\s*(https?://\S+)?$');

CREATE OR REPLACE TEMP MACRO letters(text) AS
regexp_replace(lower(text), '&\w+;|https?://\S+|(@|\bu/|\banon-)[\w.:@-]+|[^\pL\pN]', '', 'g');

CREATE OR REPLACE TEMP MACRO without_retweet_mark(text) AS regexp_replace(text, '^\s*RT @[\w.-]+:?', '');

CREATE OR REPLACE TEMP MACRO is_whole_of(cut, whole) AS
is_cut(cut) AND length(letters(without_retweet_mark(cut))) >= 20
AND starts_with(letters(without_retweet_mark(whole)), letters(without_retweet_mark(cut))[:-6]);

CREATE OR REPLACE TEMP MACRO edits(a, b) AS damerau_levenshtein(a[:1000], b[:1000]);

CREATE OR REPLACE TEMP MACRO words(text) AS list_distinct(regexp_extract_all(lower(text), '[\pL\pN]+'));

-- A few letters differ, or half of the words are shared.
CREATE OR REPLACE TEMP MACRO is_edit_of(a, b) AS
edits(a, b) <= greatest(2, length(a[:1000]) / 8)
OR 2 * len(list_intersect(words(a), words(b))) >= greatest(least(len(words(a)), len(words(b))), 3);
