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
    guidelines TEXT NOT NULL DEFAULT '',
    takes_imported BOOLEAN DEFAULT true
);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY DEFAULT nextval('ids'),
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    synthetic BOOLEAN NOT NULL DEFAULT false,
    imported_at TIMESTAMP NOT NULL DEFAULT now(),
    report JSON,
    sample TEXT,  -- how its labels were drawn, if the user has said
    content TEXT  -- a digest of its bytes
);

-- One row per id. `text_key` is from `identity.text_keys`, and `author` is `account_of(given_author)`.
CREATE TABLE posts (
    id TEXT NOT NULL,
    author TEXT,
    created_at TIMESTAMP,
    text TEXT NOT NULL,
    lang TEXT,
    is_retweet BOOLEAN NOT NULL DEFAULT false,
    extra JSON,
    text_key UBIGINT NOT NULL,
    given_author TEXT
);

-- Which import brought a post, and under which target (NULL: none). A post lives while it has a row here.
-- `arrival` is the import with which it first came, even if that has since been replaced.
CREATE TABLE import_posts (import_id INTEGER NOT NULL, post_id TEXT NOT NULL, target_id INTEGER, arrival INTEGER);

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

-- Derived: the relations whose imported rows cannot be read as they are, and their edges.
CREATE TABLE merged_edges (
    source TEXT NOT NULL, target TEXT NOT NULL, relation TEXT NOT NULL, weight FLOAT NOT NULL
);
CREATE TABLE merged_relations (relation TEXT NOT NULL);

-- Derived: the account that a name's `account_key` stands for, where that is not the key itself.
CREATE TABLE aliases (alias TEXT NOT NULL, canonical TEXT NOT NULL);

-- An event that was typed in has no import.
CREATE TABLE import_events (date DATE NOT NULL, title TEXT NOT NULL, kind TEXT NOT NULL, import_id INTEGER);

CREATE TABLE levels (
    import_id INTEGER NOT NULL, date DATE NOT NULL, region TEXT NOT NULL, indicator TEXT NOT NULL, level DOUBLE NOT NULL
);

-- A name that the user gave to a community, with a post each by some of its authors. It is erased with them.
CREATE TABLE community_names (name TEXT NOT NULL, post_id TEXT NOT NULL);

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
