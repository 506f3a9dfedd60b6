"""What surrounds every page: its heading, the jobs and the demo notice."""

from collections.abc import Callable, Mapping

import streamlit as st
from streamlit.runtime.pages_manager import PagesManager

from stance_core.errors import WorkspaceError
from stance_core.ui.context import current_workspace, restore_choices
from stance_core.ui.data.workspaces import offer_new_workspace
from stance_core.ui.downloads import show_failed_downloads
from stance_core.ui.failures import friendly_errors, in_words
from stance_core.ui.jobs import show_jobs
from stance_core.ui.style import apply_style
from stance_core.wording import INVENTED
from stance_core.workspace import Workspace


def open_page(title: str, purpose: str, follows_scoring: bool = False) -> Workspace:
    """Start a page: say what it is for, and show what is running."""
    if PagesManager.uses_pages_directory:
        # A server whose first visitor asks for a page by its address runs that page without `app.py`.
        PagesManager.uses_pages_directory = False
        st.rerun()
    restore_choices()
    if st.session_state.get("open page") != title:  # Two pages may have a tab of the same name.
        st.session_state["open page"] = title
        st.session_state.pop("tab", None)
    apply_style()
    st.title(title, anchor=False)
    st.caption(purpose)
    with st.container():
        try:
            workspace = current_workspace()
        except WorkspaceError as error:
            st.error(in_words(error))
            offer_new_workspace()
            st.stop()
        if workspace.services.data.is_synthetic():
            st.caption(f":violet-badge[Synthetic demo] {INVENTED}")
        show_failed_downloads()
        show_jobs(workspace, follows_scoring)
    return workspace


def show_tabs(views: Mapping[str, Callable[..., object]], *arguments: object) -> None:
    """A tab per view. The open one is in the address, and it alone is computed: called with `arguments`."""
    for tab, show in zip(st.tabs(list(views), key="tab", bind="query-params"), views.values(), strict=True):
        if tab.open:
            with tab, friendly_errors():
                show(*arguments)
