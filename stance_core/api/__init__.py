"""One service per area. `Workspace` offers their documented verbs, and pages and commands call the rest."""
