"""The chosen workspace, target and coder. They live in the address, so they survive a reload."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import streamlit as st

from stance_core.locations import known_workspaces
from stance_core.ui.links import next_step
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

T = TypeVar("T")
_CHOICES = ("workspace", "target", "coder")


def restore_choices() -> None:
    """Changing page clears the address, so they are written back: at once, as one step of the history."""
    chosen = {key: value for key in _CHOICES if (value := recall(key))}
    st.session_state.update({f"chosen {key}": value for key, value in chosen.items()})
    if missing := {key: value for key, value in chosen.items() if st.query_params.get(key) != value}:
        st.query_params.update(missing)


def recall(key: str) -> str | None:
    """A choice made earlier in this tab, or named in its address."""
    return st.session_state.get(f"chosen {key}") or st.query_params.get(key)


def remember(key: str, value: str) -> None:
    if key == "workspace" and value != recall(key):  # Another study has other targets.
        st.session_state.pop("chosen target", None)
        st.query_params.pop("target", None)
    st.session_state[f"chosen {key}"] = value
    if st.query_params.get(key) != value:
        st.query_params[key] = value


def current_workspace() -> Workspace:
    """An address can name only a known workspace. The selector is drawn even if opening fails."""
    known = known_workspaces()
    name = _recall_among("workspace", list(known))
    if len(known) > 1:
        _choose("workspace", list(known), name)
    else:
        st.sidebar.caption(f"Workspace: {plain(name)}")
    workspace = st.session_state["opened workspace"] = _open(known[name])
    return workspace


def _recall_among(key: str, options: list[str]) -> str:
    """The earlier choice or, if there is none or it has gone, the first option."""
    asked = recall(key)
    name = asked if asked in options else options[0]
    if asked not in (None, name):
        st.warning(f"There is no {key} “{plain(asked)}”, so this is “{plain(name)}”.")
        remember(key, name)
    return name


def _choose(key: str, options: list[str], chosen: str) -> None:
    box = f"{key} box"
    st.session_state[box] = chosen
    st.sidebar.selectbox(
        key.title(), options, key=box, on_change=lambda: remember(key, st.session_state[box])
    )


@st.cache_resource(
    max_entries=4, show_spinner=False, validate=lambda opened: opened.services.store.file.exists()
)
def _open(path: Path) -> Workspace:
    """Tabs share a workspace, and so what it has cached."""
    return Workspace(path)


def choose_target(workspace: Workspace) -> Target:
    """The sidebar's target. With none to choose, says what to do and ends the page."""
    targets = {target.name: target for target in workspace.targets()}
    if not targets:
        if workspace.services.data.has_posts():
            ask_for_target()
        else:
            next_step("There are no posts yet. Import some, or load the demo on the Timeline page.", "data")
        st.stop()
    name = _recall_among("target", list(targets))
    _choose("target", list(targets), name)
    remember("target", name)
    return targets[name]


def require_posts(workspace: Workspace, target: Target) -> None:
    if not workspace.services.data.has_posts(target.name):
        message = f"{plain(target.name)} has no posts. Import some, or widen its keywords."
        next_step(message, "data", tab="Targets")
        st.stop()


def ask_for_target() -> None:
    next_step("The posts have no target yet. Name what they take a stance on.", "data", tab="Targets")


def cached(verb: Callable[..., T], *args: object, **kwargs: object) -> T:
    """Call a read-only verb, reusing its result until a table that it read changes. Do not modify it."""
    store = st.session_state["opened workspace"].services.store
    return store.cached(repr((verb.__name__, args, kwargs)), lambda: verb(*args, **kwargs))
