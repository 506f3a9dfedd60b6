"""Stance detection from text and networks, and daily opinion against a policy timeline."""

from typing import TYPE_CHECKING

from stance_core.errors import StanceError

if TYPE_CHECKING:
    from stance_core.workspace import Workspace

__all__ = ["StanceError", "Workspace"]


def __getattr__(name: str) -> type:
    """Load `Workspace` on first use, so that `stance --help` need not wait for pandas."""
    if name != "Workspace":
        raise AttributeError(name)
    from stance_core.workspace import Workspace

    return Workspace
