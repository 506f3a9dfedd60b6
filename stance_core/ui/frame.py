"""What surrounds every page: its heading, the jobs, the demo notice, and errors in plain words."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import streamlit as st
from streamlit.runtime.pages_manager import PagesManager

from stance_core.errors import StanceError, explain
from stance_core.ui.context import cached, current_workspace
from stance_core.ui.jobs import show_jobs
from stance_core.ui.text import plain
from stance_core.workspace import Workspace


def open_page(title: str, purpose: str) -> Workspace:
    """Start a page: say what it is for, and show what is running."""
    if PagesManager.uses_pages_directory:
        # A server whose first visitor asks for a page by its address runs that page without `app.py`.
        PagesManager.uses_pages_directory = False
        st.rerun()
    st.html("<style>.stMainBlockContainer { padding-top: 2.5rem }</style>")
    st.title(title, anchor=False)
    st.caption(purpose)
    workspace = current_workspace()
    st.sidebar.caption(f"Workspace: {plain(workspace.path.name)}")
    with st.container():
        if cached(workspace.is_synthetic):
            st.caption(
                ":orange-badge[Synthetic demo] Its posts, authors and labels are invented and model-written. "
                "Figures computed from it say nothing about real opinion."
            )
        show_jobs(workspace)
    return workspace


def show_tabs(views: Mapping[str, Callable[..., object]], *arguments: object, key: str = "tab") -> None:
    """A tab per view. Only the open one is computed: it is called with `arguments`."""
    for tab, show in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                show(*arguments)


@contextmanager
def friendly_errors() -> Iterator[None]:
    """Show a failure as a message where it happened, and carry on after the block."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, StanceError):
            logging.getLogger(__name__).exception("Unexpected failure")
        st.error(plain(explain(error)))
