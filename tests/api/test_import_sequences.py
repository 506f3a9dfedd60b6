"""Any sequence of imports, replacements and removals leaves what the surviving files alone would."""

import os
import random

import pytest

from stance_core import Workspace
from tests.support.tables import stored, table

ACCOUNTS = [("11", "Kit"), ("12", "lee"), ("13", "Mo")]
STATE = [
    "SELECT id, author, created_at::TEXT, text, extra::TEXT FROM posts",
    "SELECT post_id, name, stance FROM agreed_labels JOIN targets ON id = target_id",
    "SELECT post_id, name FROM target_posts JOIN targets ON id = target_id",
    "FROM edges",
    "SELECT date::TEXT, title, kind FROM events",
    "SELECT author, attributes::TEXT FROM described_authors",
]
# Files of labels name these posts, whose import stays.
BASE = table("id text", "a|First", "b|Second", "c|Third")


def posts(draw):
    style, rows = draw.choice(["ids", "rounded", "none"]), []
    naming = draw.choice([lambda i, h: f"{i}|{h}", lambda i, h: f"{h.upper()}|", lambda i, h: f"{i}|"])
    for n in draw.sample(range(6), draw.randint(1, 4)):
        post_id = {"ids": str(1234280261883486201 + n), "rounded": "1.23428E+18", "none": ""}[style]
        text = (
            f"{['Masks work', 'Open up', 'Stay home'][n % 3]}, says post {n} to @{ACCOUNTS[(n + 1) % 3][1]}"
        )
        author = naming(*ACCOUNTS[n % 3]) if style == "ids" else f"{ACCOUNTS[n % 3][0]}|"
        stance, region = draw.choice(["favor", "against", ""]), draw.choice(["north", "south", ""])
        rows.append(f"{post_id}|{author}|2020-04-0{n + 1} 10:00|{text}|{stance}|{region}")
    return table("id user_id username date text stance region", *rows), {"target": "t"}


def edges(draw):
    names = ["11", "kit", "LEE", "12", "Ned", "ned"]
    rows = [f"{draw.choice(names)}|{draw.choice(names)}|{draw.randint(1, 2)}" for _ in range(3)]
    return table("source target weight", *rows), {"relation": draw.choice(["follows", "mentions"])}


def labels(draw):
    rows = [f"{post}|{draw.choice(['favor', 'none'])}|{draw.choice('xy')}" for post in draw.sample("abc", 2)]
    return table("id stance coder", *rows), {"target": "t"}


def events(draw):
    rows = [f"2020-04-0{draw.randint(1, 2)}|{title}|{draw.choice(['easing', 'other'])}" for title in "AB"]
    return table("date title kind", *rows), {}


def authors(draw):
    account, handle = draw.choice(ACCOUNTS)
    return table("user_id username party", f"{account}|{handle}|{draw.choice(['Green', 'Blue'])}"), {}


def started(folder):
    workspace = Workspace(folder)
    workspace.import_posts(BASE, target="t")
    return workspace


@pytest.mark.parametrize("seed", range(int(os.environ.get("STANCE_SEQUENCES", "4"))))
def test_only_the_surviving_files_matter(tmp_path, seed):
    draw, used, surviving = random.Random(seed), started(tmp_path / "used"), {}
    for _ in range(9):
        action = draw.choice(["import", "import", "replace", "remove"]) if surviving else "import"
        earlier = draw.choice(list(surviving)) if action != "import" else None
        make = (
            surviving.pop(earlier)[0]
            if earlier
            else draw.choice([posts, posts, posts, edges, labels, events, authors])
        )
        if action == "remove":
            used.remove_import(earlier)
            continue
        file, options = make(draw)
        file.attrs["name"] = draw.choice(["a.csv", "b.csv"])
        (report,) = getattr(used, f"import_{make.__name__}")(file, **options, replace=earlier)
        surviving.setdefault(report.id, (make, file, options))

    fresh = started(tmp_path / "fresh")
    for make, file, options in surviving.values():
        getattr(fresh, f"import_{make.__name__}")(file, **options)
    for query in STATE:
        assert str(stored(used, query)) == str(stored(fresh, query)), query
