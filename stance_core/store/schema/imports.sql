-- The rows that an import left out. `content` is the start of the row as it stood in its file.
CREATE TABLE skipped_rows (
    import_id INTEGER NOT NULL,
    file TEXT NOT NULL,
    row BIGINT NOT NULL,
    reason TEXT NOT NULL,
    content TEXT NOT NULL
);

CREATE TABLE author_attributes (
    import_id INTEGER NOT NULL,
    author TEXT NOT NULL,
    handle TEXT,
    attributes JSON NOT NULL
);
