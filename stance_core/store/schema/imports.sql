-- The rows that an import left out, or `kept` without some value. `content` is the start of the row.
CREATE TABLE skipped_rows (
    import_id INTEGER NOT NULL,
    file TEXT NOT NULL,
    row BIGINT NOT NULL,
    reason TEXT NOT NULL,
    content TEXT NOT NULL,
    kept BOOLEAN DEFAULT false
);

CREATE TABLE author_attributes (import_id INTEGER NOT NULL, author TEXT NOT NULL, attributes JSON NOT NULL);

-- Accounts as each file spells them.
CREATE TABLE account_names (
    import_id INTEGER NOT NULL, account TEXT NOT NULL, handle TEXT, is_author BOOLEAN NOT NULL
);

CREATE TABLE import_edges (
    import_id INTEGER NOT NULL, source TEXT NOT NULL, target TEXT NOT NULL, relation TEXT NOT NULL,
    weight FLOAT NOT NULL DEFAULT 1
);

-- Whom a post retweets, quotes, mentions or replies to: an account's name or, if `is_post`, a post's id.
CREATE TABLE post_links (
    import_id INTEGER NOT NULL, post_id TEXT NOT NULL, relation TEXT NOT NULL, other TEXT NOT NULL,
    is_post BOOLEAN NOT NULL
);

-- Each import's own form of a post, where the imports that hold it differ. See `post_versions.py`.
CREATE TABLE post_versions (
    import_id INTEGER NOT NULL, post_id TEXT NOT NULL, given_id TEXT NOT NULL, created_at TIMESTAMP,
    text TEXT NOT NULL, lang TEXT, is_retweet BOOLEAN NOT NULL, extra JSON, text_key UBIGINT NOT NULL,
    given_author TEXT
);

-- Keyed hashes of the names of erased authors. `person` is shared by the names of one.
CREATE TABLE erased_accounts (name_hash TEXT NOT NULL, person TEXT NOT NULL, is_handle BOOLEAN NOT NULL);

-- Hashes of the ids of posts that a stream says were deleted.
CREATE TABLE deleted_posts (id_hash TEXT NOT NULL);
