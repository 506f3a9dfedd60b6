"""The channels that are trained with torch. Recipes import them only when they learn."""
