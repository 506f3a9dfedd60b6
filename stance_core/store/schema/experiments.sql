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
