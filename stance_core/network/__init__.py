"""Communities and layout."""
