"""Where the app's own files and the user's workspaces are."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent

# `app.py`, `pages/` and `data/` are inside the package in a wheel, and beside it in a checkout.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA = APP_ROOT / "data"


def workspaces_home() -> Path:
    """The folder of the workspaces that the app creates."""
    return user_data_path("stance-monitor", appauthor=False) / "workspaces"


def default_workspace() -> Path:
    return Path(os.environ.get("STANCE_WORKSPACE") or workspaces_home() / "default")
