"""Communities, layout, and how ties follow stance."""
