"""Files to posts, labels, edges and events."""
