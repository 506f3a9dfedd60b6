"""From users' files to posts, labels, edges and events. Nothing here touches a workspace.

`archives` unpacks; `formats` makes tables of text cells; `columns` finds each column's role; `readers` turns
the cells into checked rows; `staging` keeps those on disk for the store.
"""

from stance_core.ingest.reading import read_edges, read_posts

__all__ = ["read_edges", "read_posts"]
