"""Targets, and which posts belong to each."""

import difflib
import re
from dataclasses import astuple, replace

from stance_core.errors import InputError
from stance_core.store.connection import Connection, column, scalar, tables_with
from stance_core.vocabulary import Target

Keywords = tuple[tuple[str, ...], ...]
MAX_NAME = 200
QUOTES, _APOSTROPHE = "\"'“”„«»‘’", "['’‘ʼ`´]"


def all_targets(db: Connection) -> list[Target]:
    rows = db.execute("SELECT * FROM targets ORDER BY id")
    return [
        replace(t, keywords=tuple(map(tuple, t.keywords)), languages=tuple(t.languages))
        for t in (Target(*row) for row in rows)
    ]


def find(db: Connection, name: str) -> Target | None:
    return next((target for target in all_targets(db) if same(target.name, name)), None)


def same(name: str, other: str) -> bool:
    """Letter case, spacing, hyphens and underscores do not tell two targets apart."""
    return _key(name) == _key(other)


def get(db: Connection, name: str) -> Target:
    if target := find(db, name):
        return target
    names = [target.name for target in all_targets(db)]
    if close := difflib.get_close_matches(name, names, n=1) or [n for n in names if _key(name) in _key(n)]:
        raise InputError(f'No target "{name}". Did you mean "{close[0]}"?')
    raise InputError(
        f'No target "{name}". Found: {", ".join(names) or "none yet"}.',
        "Create it with `stance target add`, or import posts with --target.",
    )


def create(db: Connection, name: str) -> Target:
    name = _free_name(db, name, owner=None)
    return Target(scalar(db, "INSERT INTO targets (name) VALUES (?) RETURNING id", name), name)


def name_staged(db: Connection, staged_table: str) -> list[int]:
    """Fill `staged_targets` with the id for each name in a staged file. Returns those it had to create."""
    db.execute("CREATE OR REPLACE TEMP TABLE staged_targets (target TEXT, target_id INTEGER)")
    known = {target.id for target in all_targets(db)}
    names = f"SELECT target FROM {staged_table} WHERE target <> '' GROUP BY 1 ORDER BY count(*) DESC, 1"
    for name in column(db, names):
        db.execute(
            "INSERT INTO staged_targets VALUES (?, ?)", [name, (find(db, name) or create(db, name)).id]
        )
    return sorted(set(column(db, "SELECT target_id FROM staged_targets")) - known)


def update(db: Connection, target: Target) -> None:
    """Store every field of `target`. Call `refresh_posts` if its choice of posts changed."""
    target = replace(target, name=_free_name(db, target.name, owner=target.id))
    db.execute(
        """UPDATE targets SET name = $2, description = $3, two_classes = $4, keywords = $5, languages = $6,
           takes_unassigned = $7, guidelines = $8, takes_imported = $9 WHERE id = $1""",
        astuple(target),
    )


def delete(db: Connection, target: Target) -> None:
    """Remove a target with its labels and model. Posts imported under it stay, under no target."""
    db.execute("UPDATE import_posts SET target_id = NULL WHERE target_id = ?", [target.id])
    for table in tables_with(db, "target_id"):
        db.execute(f"DELETE FROM {table} WHERE target_id = ?", [target.id])
    db.execute("DELETE FROM targets WHERE id = ?", [target.id])
    refresh_posts(db)


def refresh_posts(db: Connection) -> None:
    """Bring `target_posts` up to date, after posts or a target's choice of posts have changed."""
    for target in all_targets(db):
        ways = ["SELECT NULL::TEXT AS post_id WHERE false"]
        parameters: dict[str, object] = {"id": target.id}
        if target.takes_imported:  # An imported label puts its post under its target, too.
            ways.append("SELECT post_id FROM import_posts WHERE target_id = $id")
            ways.append("SELECT post_id FROM labels WHERE target_id = $id AND import_id IS NOT NULL")
            from_files = "machine_labels ANTI JOIN annotator_prompts USING (import_id)"
            ways.append(f"SELECT post_id FROM {from_files} WHERE target_id = $id")
        if target.takes_unassigned:
            ways.append("SELECT post_id FROM import_posts WHERE target_id IS NULL")
        if target.keywords:
            condition, patterns = _matching(target.keywords)
            ways.append(f"SELECT id FROM posts WHERE {condition}")
            parameters |= patterns
        chosen = f"SELECT DISTINCT $id AS target_id, post_id FROM ({' UNION ALL '.join(ways)})"
        if target.languages:
            chosen += " WHERE post_id IN (SELECT id FROM posts WHERE list_contains($languages, lang))"
            parameters["languages"] = list(target.languages)
        db.execute(f"CREATE OR REPLACE TEMP TABLE chosen AS {chosen}", parameters)
        db.execute(
            "DELETE FROM target_posts WHERE target_id = ? AND post_id NOT IN (SELECT post_id FROM chosen)",
            [target.id],
        )
        db.execute("INSERT INTO target_posts FROM chosen ANTI JOIN target_posts USING (target_id, post_id)")


def has_own_posts(db: Connection, target: Target) -> bool:
    """Whether any post was imported under it."""
    return bool(db.execute("FROM import_posts WHERE target_id = ? LIMIT 1", [target.id]))


def matches(db: Connection, keywords: Keywords) -> tuple[int, list[str]]:
    """How many posts match, and a few of them."""
    condition, patterns = _matching(keywords)
    found = f"SELECT count(*), arg_min(text, hash(id), 5) FROM posts WHERE {condition}"
    count, texts = db.execute(found, patterns)[0]
    return count, texts or []


def _matching(keywords: Keywords) -> tuple[str, dict[str, str]]:
    """The SQL condition that a text holds a word of every group, and its parameters."""
    patterns = {f"group{n}": _pattern(group) for n, group in enumerate(keywords)}
    return " AND ".join(f"regexp_matches(text, ${name})" for name in patterns) or "false", patterns


def _pattern(keywords: tuple[str, ...]) -> str:
    """Any keyword as whole words, in any case and without the quotation marks around it.

    A space also matches a hyphen or nothing, an apostrophe any other or none, and `*` any ending.
    """
    # Scripts that put no spaces between words have no word edges to look for.
    edge = r"[^\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\pN]"

    def word_pattern(word: str) -> str:
        return re.sub(_APOSTROPHE, f"{_APOSTROPHE}?", re.escape(word)).replace(r"\*", r"\pL*")

    phrases = (_key(keyword).strip(QUOTES).split() for keyword in keywords)
    options = (r"[\s\pZ\-_]*".join(map(word_pattern, words)) for words in phrases)
    return f"(?i)(^|{edge})({'|'.join(options)})($|{edge})"


def _key(name: str) -> str:
    return " ".join(re.sub("[-_]", " ", name).lower().split())


def _free_name(db: Connection, name: str, owner: int | None) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"A target's name takes 1 to {MAX_NAME} characters; this one has {len(name)}.")
    if (other := find(db, name)) and other.id != owner:
        raise InputError(f'There is already a target "{other.name}".')
    return name
