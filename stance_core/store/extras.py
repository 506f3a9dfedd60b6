"""The imported columns that have no role of their own: those of each post, and those of its author."""

from stance_core.store.connection import Connection, column


def columns(db: Connection) -> list[str]:
    keys = "SELECT json_keys(extra) k FROM posts UNION SELECT json_keys(attributes) FROM author_attributes"
    return column(db, f"SELECT DISTINCT unnest(k) FROM ({keys}) ORDER BY 1")


def pointer(name: str) -> str:
    """The JSON pointer to a column, whatever its name holds."""
    return "/" + name.replace("~", "~0").replace("/", "~1")
