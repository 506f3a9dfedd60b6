"""The Python API."""

from stance_core.api.base import Base


class Workspace(
    Base,
):
    """A study in a folder: posts, labels, edges, events, models and predictions."""
