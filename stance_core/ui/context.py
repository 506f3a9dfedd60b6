"""The chosen workspace and target. Both live in the address, so they survive a reload."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from stance_core.locations import default_workspace, workspaces_home
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

T = TypeVar("T")


def recall(key: str) -> str | None:
    """A choice made earlier in this tab. Changing page clears the address, so it is written back."""
    value = st.session_state.get(f"chosen {key}") or st.query_params.get(key)
    if value:
        remember(key, value)
    return value


def remember(key: str, value: str) -> None:
    st.session_state[f"chosen {key}"] = value
    if st.query_params.get(key) != value:
        st.query_params[key] = value


def known_workspaces() -> dict[str, Path]:
    """By name, the one given at launch first. An address can name only these."""
    launched = default_workspace().expanduser().resolve()
    others = sorted(path.resolve() for path in workspaces_home().glob("[!.]*") if path.is_dir())
    known = {path.name: path for path in others if path != launched}
    return {f"{launched.name} (launched)" if launched.name in known else launched.name: launched, **known}


def current_workspace() -> Workspace:
    known = known_workspaces()
    return _open(known.get(recall("workspace") or "") or next(iter(known.values())))


def _open(path: Path) -> Workspace:
    opened = st.session_state.get("opened workspace")
    if not (opened and opened.path == path and opened.store.file.exists()):
        opened = st.session_state["opened workspace"] = Workspace(path)
    return opened


def choose_target(workspace: Workspace) -> Target:
    """The sidebar's target. With none to choose, says what to do and ends the page."""
    targets = {target.name: target for target in workspace.targets()}
    if not targets:
        next_step("There is no target yet. Import posts and name what they take a stance on.", "data")
        st.stop()
    chosen = recall("target")
    st.session_state["target box"] = chosen if chosen in targets else next(iter(targets))
    name = st.sidebar.selectbox(
        "Target",
        list(targets),
        key="target box",
        on_change=lambda: remember("target", st.session_state["target box"]),
    )
    remember("target", name)
    return targets[name]


def next_step(message: str, page: str) -> None:
    """Say what is missing, and link to the page that supplies it."""
    st.info(message)
    st.page_link(f"pages/{page}.py", label=f"Go to {page.title()}", icon=":material/arrow_forward:")


def cached(verb: Callable[..., T], *args: object, **kwargs: object) -> T:
    """Call a read-only `Workspace` method, reusing its result until the workspace changes.

    The result is shared between reruns and tabs: do not modify it.
    """
    workspace: Workspace = verb.__self__  # type: ignore[attr-defined]
    key = repr((workspace.path, workspace.revision(), verb.__name__, args, kwargs))
    return _call(key, lambda: verb(*args, **kwargs))


@st.cache_resource(max_entries=32, show_spinner=False)
def _call(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()
