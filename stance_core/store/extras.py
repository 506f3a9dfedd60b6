"""The imported columns that have no role of their own, which each post keeps as JSON in `extra`."""

import duckdb

from stance_core.ingest.columns import HANDLES, key
from stance_core.store.connection import Connection


def columns(db: Connection) -> list[str]:
    query = (
        "SELECT DISTINCT unnest(names) FROM (SELECT DISTINCT json_keys(extra) AS names FROM posts) ORDER BY 1"
    )
    return [name for (name,) in db.execute(query)]


def pointer(column: str) -> str:
    """The JSON pointer to a column, whatever its name holds."""
    return "/" + column.replace("~", "~0").replace("/", "~1")


def handle_sql(db: Connection) -> str:
    """SQL for the handle of a post's author, from any column that importing takes for one."""
    present = columns(db)
    named = [column for name in HANDLES.split() for column in present if key(column) == key(name)]
    values = [f"nullif(extra->>{duckdb.ConstantExpression(pointer(column))}, '')" for column in named]
    return f"coalesce({', '.join([*values, 'NULL::TEXT'])})"
