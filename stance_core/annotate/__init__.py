"""Asking an LLM for stances. Nothing here touches a workspace."""

BUDGET = 1000  # posts
PARALLEL = 4  # requests at a time
