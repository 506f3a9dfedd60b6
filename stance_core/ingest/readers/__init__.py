"""From a table's text cells to checked rows: a reader each for posts, edges, events, labels and authors."""
