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
