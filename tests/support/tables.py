"""Small tables to import, and what the store makes of them."""

import pandas as pd


def table(columns, *rows):
    return pd.DataFrame([row.split("|") for row in rows], columns=columns.split())


def stored(workspace, query):
    return workspace.services.store.query(f"FROM ({query}) ORDER BY ALL").to_numpy().tolist()


def on_disk(workspace, secret):
    files = (path for path in workspace.path.rglob("*") if path.is_file())
    return [path.name for path in files if secret.encode() in path.read_bytes()]
