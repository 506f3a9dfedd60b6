DROP VIEW stances;
DROP VIEW agreed_labels;
DELETE FROM settings WHERE key = 'revision';

CREATE TABLE account_names (
    import_id INTEGER NOT NULL, account TEXT NOT NULL, handle TEXT, is_author BOOLEAN NOT NULL
);
CREATE TABLE aliases (alias TEXT NOT NULL, canonical TEXT NOT NULL);
INSERT INTO account_names
SELECT DISTINCT import_id, author, handle_in(extra), true
FROM posts JOIN import_posts ON post_id = posts.id JOIN imports ON imports.id = import_id
WHERE author IS NOT NULL AND kind = 'posts'
UNION SELECT import_id, author, handle, false FROM author_attributes
UNION SELECT import_id, name, NULL, false FROM (SELECT import_id, unnest([source, target]) AS name FROM edges)
WHERE name <> lower(name) OR name[1] IN ('@', 'x');
ALTER TABLE author_attributes DROP COLUMN handle;

-- Format 1 copied authors' attributes into the posts' extra columns. They are now joined when read.
ALTER TABLE posts RENAME TO old_posts;
CREATE TABLE posts (
    id TEXT NOT NULL, author TEXT, created_at TIMESTAMP, text TEXT NOT NULL, lang TEXT,
    is_retweet BOOLEAN NOT NULL DEFAULT false, extra JSON, text_key UBIGINT NOT NULL, given_author TEXT
);
INSERT INTO posts
SELECT id, author, created_at, text, lang, is_retweet,
       if(blanks IS NULL OR extra IS NULL, extra, json_merge_patch(extra, blanks)), key_of_text(text), author
FROM old_posts, (
    SELECT json_group_object(name, NULL::TEXT) AS blanks
    FROM (SELECT DISTINCT unnest(json_keys(attributes)) AS name FROM author_attributes)
) ORDER BY old_posts.rowid;
DROP TABLE old_posts;

-- Format 1 does not say which post revealed an edge, so such edges belong to their import as a whole.
ALTER TABLE edges RENAME TO import_edges;
CREATE TABLE merged_edges (
    source TEXT NOT NULL, target TEXT NOT NULL, relation TEXT NOT NULL, weight FLOAT NOT NULL
);
CREATE TABLE merged_relations (relation TEXT NOT NULL);
CREATE TABLE post_links (
    import_id INTEGER NOT NULL, post_id TEXT NOT NULL, relation TEXT NOT NULL, other TEXT NOT NULL,
    is_post BOOLEAN NOT NULL
);

CREATE TABLE levels (
    import_id INTEGER NOT NULL, date DATE NOT NULL, region TEXT NOT NULL, indicator TEXT NOT NULL, level DOUBLE NOT NULL
);
CREATE TABLE machine_labels (
    import_id INTEGER NOT NULL, target_id INTEGER NOT NULL, post_id TEXT NOT NULL, annotator TEXT NOT NULL,
    p_favor FLOAT, p_against FLOAT, p_none FLOAT
);
CREATE TABLE annotator_prompts (
    import_id INTEGER NOT NULL, target_id INTEGER NOT NULL, annotator TEXT NOT NULL, url TEXT NOT NULL,
    model TEXT NOT NULL, prompt TEXT NOT NULL
);
CREATE TABLE community_names (name TEXT NOT NULL, post_id TEXT NOT NULL);

ALTER TABLE import_posts ADD COLUMN arrival INTEGER;
UPDATE import_posts SET arrival = earliest
FROM (SELECT post_id AS id, min(import_id) AS earliest FROM import_posts GROUP BY 1) WHERE id = post_id;

ALTER TABLE queue RENAME COLUMN said TO text_key;
UPDATE queue SET text_key = key_of_text(text);

ALTER TABLE imports ADD COLUMN sample TEXT;
ALTER TABLE skipped_rows ADD COLUMN kept BOOLEAN DEFAULT false;
ALTER TABLE imports ADD COLUMN content TEXT;
ALTER TABLE targets ADD COLUMN takes_imported BOOLEAN DEFAULT true;
ALTER TABLE events RENAME TO import_events;
CREATE TABLE erased_accounts (name_hash TEXT NOT NULL, person TEXT NOT NULL, is_handle BOOLEAN NOT NULL);
CREATE TABLE deleted_posts (id_hash TEXT NOT NULL);
CREATE TABLE post_versions (
    import_id INTEGER NOT NULL, post_id TEXT NOT NULL, given_id TEXT NOT NULL, created_at TIMESTAMP,
    text TEXT NOT NULL, lang TEXT, is_retweet BOOLEAN NOT NULL, extra JSON, text_key UBIGINT NOT NULL,
    given_author TEXT
);

-- Format 1 stored a label or an event for its first import only. Importing such a file again completes it.
UPDATE imports SET digest = '' WHERE kind IN ('labels', 'events');
