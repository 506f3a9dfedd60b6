-- Views and macros hold no data, so they are made anew after every migration.

-- A name without letter case, an @, or the x that rtweet puts before an id.
CREATE OR REPLACE MACRO account_key(name) AS
CASE WHEN starts_with(name, '@') THEN lower(ltrim(name, '@'))
     WHEN starts_with(name, 'x') AND regexp_full_match(name, 'x\d{4,}') THEN name[2:]
     ELSE lower(name) END;

CREATE OR REPLACE MACRO account_of(name) AS
coalesce((SELECT min(canonical) FROM aliases WHERE alias = account_key(name)), account_key(name));

-- The names in use that stand for an account with another spelling.
CREATE OR REPLACE VIEW other_spellings AS
SELECT alias AS spelling FROM aliases
UNION SELECT account FROM account_names WHERE account <> account_key(account) AND account <> account_of(account);

-- Each edge once, between resolved accounts. See `edges.py`.
CREATE OR REPLACE VIEW edges AS
FROM merged_edges
UNION ALL
SELECT source, target, relation, weight FROM import_edges WHERE relation NOT IN (FROM merged_relations);

-- The handles that files give to accounts: beside their ids, or by naming the author of one post in both ways.
CREATE OR REPLACE VIEW given_handles AS
SELECT import_id, account, handle FROM account_names WHERE handle IS NOT NULL
UNION ALL
SELECT b.import_id, a.given_author, b.given_author FROM post_versions a JOIN post_versions b USING (post_id)
WHERE regexp_matches(a.given_author, '^(x?\d+$|did:)') AND NOT regexp_matches(b.given_author, '^(x?\d+$|did:)');

CREATE OR REPLACE VIEW handles AS SELECT import_id, account_of(account) AS account, handle FROM given_handles;

-- Where two files describe an author differently, the later one counts.
CREATE OR REPLACE VIEW described_authors AS
SELECT
    account_of(author) AS author,
    list_reduce(list(attributes ORDER BY import_id), lambda a, b: json_merge_patch(a, b)) AS attributes
FROM author_attributes GROUP BY 1;

-- Each event once. What was typed in counts before any file, and a later file before an earlier.
CREATE OR REPLACE VIEW events AS
SELECT DISTINCT ON (date, title) date, title, kind FROM import_events ORDER BY import_id DESC NULLS FIRST;

-- Each coder's latest label of a post, and their latest ruling.
CREATE OR REPLACE VIEW current_labels AS
FROM labels
QUALIFY labelled_at = max(labelled_at) OVER (PARTITION BY target_id, post_id, coder, origin = 'settled');

-- The label that counts: the latest ruling, else what all coders agree on. Open disagreements have no row.
CREATE OR REPLACE VIEW agreed_labels AS
SELECT
    target_id,
    post_id,
    coalesce(arg_max(stance, labelled_at) FILTER (origin = 'settled'), min(stance)) AS stance,
    arg_min(origin, labelled_at) AS origin
FROM current_labels
GROUP BY target_id, post_id
HAVING bool_or(origin = 'settled') OR min(stance) = max(stance);

-- Every post of every target, with its label and its prediction where it has them.
CREATE OR REPLACE VIEW stances AS
SELECT
    m.target_id, p.*, l.stance, l.origin, r.predicted, r.p_favor, r.p_against, r.p_none, r.parts
FROM target_posts m
JOIN posts p ON p.id = m.post_id
LEFT JOIN agreed_labels l ON l.target_id = m.target_id AND l.post_id = m.post_id
LEFT JOIN predictions r ON r.target_id = m.target_id AND r.post_id = m.post_id;
