-- Stances given by a machine, such as an LLM. They are never read as labels. A plain stance has probability 1.
-- The probabilities are NULL where `annotate` asked and got no stance, so that it does not ask again.
CREATE TABLE machine_labels (
    import_id INTEGER NOT NULL, target_id INTEGER NOT NULL, post_id TEXT NOT NULL, annotator TEXT NOT NULL,
    p_favor FLOAT, p_against FLOAT, p_none FLOAT
);

-- The imports that `annotate` made: whom it asked, and what.
CREATE TABLE annotator_prompts (
    import_id INTEGER NOT NULL, target_id INTEGER NOT NULL, annotator TEXT NOT NULL, url TEXT NOT NULL,
    model TEXT NOT NULL, prompt TEXT NOT NULL
);
