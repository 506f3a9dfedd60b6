-- Times are UTC. The large tables have no keys, whose indexes would have to fit in memory:
-- the code that writes them keeps rows unique.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE SEQUENCE ids;

CREATE TABLE targets (
    id INTEGER PRIMARY KEY DEFAULT nextval('ids'),
    name TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    two_classes BOOLEAN NOT NULL DEFAULT false,
    keywords TEXT[][] NOT NULL DEFAULT [],
    languages TEXT[] NOT NULL DEFAULT [],
    takes_unassigned BOOLEAN NOT NULL DEFAULT false,
    guidelines TEXT NOT NULL DEFAULT ''
);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY DEFAULT nextval('ids'),
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    synthetic BOOLEAN NOT NULL DEFAULT false,
    imported_at TIMESTAMP NOT NULL DEFAULT now(),
    report JSON
);

-- One row per id.
CREATE TABLE posts (
    id TEXT NOT NULL,
    author TEXT,
    created_at TIMESTAMP,
    text TEXT NOT NULL,
    lang TEXT,
    is_retweet BOOLEAN NOT NULL DEFAULT false,
    extra JSON
);

-- Which import brought a post, and under which target (NULL: none). A post lives while it has a row here.
CREATE TABLE import_posts (import_id INTEGER NOT NULL, post_id TEXT NOT NULL, target_id INTEGER);

-- Derived: each target's posts, kept current by `targets.refresh_posts`.
CREATE TABLE target_posts (target_id INTEGER NOT NULL, post_id TEXT NOT NULL);

-- origin: 'file'; 'audit' (drawn at random); 'queue' (chosen by the model); 'review' (picked by a person);
-- 'settled' (the ruling on a disagreement).
CREATE TABLE labels (
    target_id INTEGER NOT NULL,
    post_id TEXT NOT NULL,
    stance TEXT NOT NULL,
    coder TEXT NOT NULL,
    origin TEXT NOT NULL,
    labelled_at TIMESTAMP NOT NULL DEFAULT now(),
    import_id INTEGER
);

-- The label that counts: the latest ruling, else what all coders agree on. Open disagreements have no row.
CREATE VIEW agreed_labels AS
SELECT
    target_id,
    post_id,
    coalesce(arg_max(stance, labelled_at) FILTER (origin = 'settled'), min(stance)) AS stance,
    arg_min(origin, labelled_at) AS origin
FROM labels
GROUP BY target_id, post_id
HAVING bool_or(origin = 'settled') OR min(stance) = max(stance);

-- Two imports may hold the same edge; readers count it once, at its largest weight.
CREATE TABLE edges (
    import_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    relation TEXT NOT NULL,
    weight FLOAT NOT NULL DEFAULT 1
);

CREATE TABLE events (date DATE NOT NULL, title TEXT NOT NULL, kind TEXT NOT NULL, import_id INTEGER);

-- Each target's current model; its files are in models/<id>. `sources` lists the targets it borrowed from.
CREATE TABLE models (
    id TEXT NOT NULL,
    target_id INTEGER NOT NULL,
    sources INTEGER[] NOT NULL,
    card JSON NOT NULL,
    trained_at TIMESTAMP NOT NULL DEFAULT now()
);

-- By the current model only. A post that the model learned from holds its out-of-fold prediction.
CREATE TABLE predictions (
    target_id INTEGER NOT NULL,
    post_id TEXT NOT NULL,
    predicted TEXT NOT NULL,
    p_favor FLOAT NOT NULL,
    p_against FLOAT NOT NULL,
    p_none FLOAT NOT NULL,
    parts JSON
);

-- Every post of every target, with its label and its prediction where it has them.
CREATE VIEW stances AS
SELECT
    m.target_id, p.*, l.stance, l.origin, r.predicted, r.p_favor, r.p_against, r.p_none, r.parts
FROM target_posts m
JOIN posts p ON p.id = m.post_id
LEFT JOIN agreed_labels l ON l.target_id = m.target_id AND l.post_id = m.post_id
LEFT JOIN predictions r ON r.target_id = m.target_id AND r.post_id = m.post_id;
-- `digest` covers the grid and the data it ran on: asking for the same again continues the same experiment.
CREATE TABLE experiments (
    id INTEGER PRIMARY KEY DEFAULT nextval('ids'),
    digest TEXT NOT NULL,
    title TEXT NOT NULL,
    grid JSON NOT NULL,
    planned INTEGER NOT NULL,
    started_at TIMESTAMP NOT NULL DEFAULT now()
);

-- Each destination's test posts by seed, with the labels they had then. A run's answers are by `position`.
-- `cluster` is shared by posts with a common author or text.
CREATE TABLE experiment_tests (
    experiment_id INTEGER NOT NULL,
    target_id INTEGER NOT NULL,
    seed BIGINT NOT NULL,
    position INTEGER NOT NULL,
    post_id TEXT NOT NULL,
    stance TEXT NOT NULL,
    cluster INTEGER NOT NULL
);

-- `target_id` is the destination. `outcome` holds arrays of numbers alone: no post, id or author.
CREATE TABLE runs (
    experiment_id INTEGER NOT NULL,
    digest TEXT NOT NULL,
    target_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    shots INTEGER NOT NULL,
    seed BIGINT NOT NULL,
    recipe TEXT NOT NULL,
    settings JSON NOT NULL,
    seconds DOUBLE NOT NULL,
    expected_seconds DOUBLE NOT NULL,
    outcome BLOB NOT NULL
);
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
-- Derived: copies of the first posts of a fixed random order of each target's posts, and of labelled posts.
-- `said` is equal for repeated texts. `place` is the position in that order, if within it.
CREATE TABLE queue (
    target_id INTEGER NOT NULL,
    post_id TEXT NOT NULL,
    author TEXT,
    created_at TIMESTAMP,
    text TEXT NOT NULL,
    said UBIGINT NOT NULL,
    place INTEGER
);

-- Derived: what the queue's own model makes of those posts. A labelled post holds its out-of-fold guess.
-- `priority` orders the posts that are worth asking next, from 0.
CREATE TABLE guesses (
    target_id INTEGER NOT NULL,
    post_id TEXT NOT NULL,
    predicted TEXT NOT NULL,
    p_favor FLOAT NOT NULL,
    p_against FLOAT NOT NULL,
    p_none FLOAT NOT NULL,
    priority INTEGER
);

CREATE TABLE skips (
    target_id INTEGER NOT NULL,
    post_id TEXT NOT NULL,
    coder TEXT NOT NULL,
    origin TEXT NOT NULL,
    skipped_at TIMESTAMP NOT NULL DEFAULT now()
);

-- Each target's latest 'draw' of the queue, 'fit' of the queue's model, 'curve' and 'distillation'.
CREATE TABLE summaries (target_id INTEGER NOT NULL, kind TEXT NOT NULL, summary JSON NOT NULL);
