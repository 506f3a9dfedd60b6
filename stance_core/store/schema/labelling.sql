-- Derived: copies of the first posts of a fixed random order of each target's posts, and of labelled posts.
-- `place` is the position in that order, if within it.
CREATE TABLE queue (
    target_id INTEGER NOT NULL,
    post_id TEXT NOT NULL,
    author TEXT,
    created_at TIMESTAMP,
    text TEXT NOT NULL,
    text_key UBIGINT NOT NULL,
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
