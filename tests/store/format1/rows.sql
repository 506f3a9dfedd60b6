INSERT INTO settings VALUES
    ('format', '1'), ('time_zone', 'America/New_York'), ('revision', '0'),
    ('pseudonym_key', '00112233445566778899aabbccddeeff');
INSERT INTO targets (name, description, keywords) VALUES ('masks', 'wearing masks', [['mask*']]);
INSERT INTO imports (kind, name, digest, report) VALUES ('posts', 'old.csv', 'abc', '{
    "id": 2, "kind": "posts", "name": "old.csv", "format": "CSV", "columns": {"text": "text"}, "rows": 3,
    "added": 2, "labels": 1, "edges": 1, "skipped": {"no text": 1}, "notes": [], "new_targets": []}');
INSERT INTO posts VALUES
    ('1', 'kit', '2020-04-02 02:00', 'Masks work', 'en', false, '{"borough": "Queens"}'),
    ('2', 'lee', '2020-04-02 15:00', 'RT @kit: Masks work', NULL, true, NULL);
INSERT INTO import_posts VALUES (2, '1', 1), (2, '2', 1);
INSERT INTO target_posts VALUES (1, '1'), (1, '2');
INSERT INTO labels (target_id, post_id, stance, coder, origin, import_id) VALUES (1, '1', 'favor', 'old.csv', 'file', 2);
INSERT INTO edges VALUES (2, 'lee', 'kit', 'retweets', 1);
INSERT INTO events (date, title, kind) VALUES ('2020-04-17', 'Masks required', 'restriction');
INSERT INTO skipped_rows VALUES (2, 'old.csv', 4, 'no text', '3 | mo | ');
