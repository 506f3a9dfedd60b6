"""Where the app's own files and the user's workspaces are."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from stance_core.errors import InputError

_PACKAGE = Path(__file__).resolve().parent

# `app.py`, `pages/` and `data/` are inside the package in a wheel, and beside it in a checkout.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA = APP_ROOT / "data"


def workspaces_home() -> Path:
    """The folder of the workspaces that the app creates."""
    return user_data_path("stance-monitor", appauthor=False) / "workspaces"


def default_workspace() -> Path:
    return Path(os.environ.get("STANCE_WORKSPACE") or workspaces_home() / "default")


def new_workspace(name: str) -> Path:
    """Where the app puts a new workspace called `name`, which can lead nowhere else."""
    name = name.strip()
    if not re.fullmatch(r"\w[\w ()'-]{0,59}", name):
        raise InputError("Name a workspace with up to 60 letters, digits, spaces and hyphens.")
    if (workspaces_home() / name).exists():
        raise InputError(f'There is already a workspace "{name}".')
    return workspaces_home() / name


def known_workspaces() -> dict[str, Path]:
    """By name, the one given at launch first."""
    launched = default_workspace().expanduser().resolve()
    others = sorted(path.resolve() for path in workspaces_home().glob("[!.]*") if path.is_dir())
    known = {path.name: path for path in others if path != launched}
    return {f"{launched.name} (launched)" if launched.name in known else launched.name: launched, **known}
