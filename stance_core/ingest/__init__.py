"""From users' files to posts, labels, edges and events. Nothing here touches a workspace.

`files` unpacks; `delimited`, `records` and `sheets` make tables of text cells; `columns` finds each column's
role; `posts`, `edges`, `events` and `labels` turn the cells into checked rows.
"""

from stance_core.ingest.reading import read_edges, read_posts

__all__ = ["read_edges", "read_posts"]
