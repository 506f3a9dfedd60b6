"""Buttons whose file is made only when they are clicked."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from stance_core.ui.failures import in_words
from stance_core.workspace import Workspace


def download(label: str, name: str, content: Callable[[], str | bytes], key: str | None = None) -> None:
    """Streamlit hides why a download failed, so the reason is kept and shown on the next redraw."""
    failures: list[str] = st.session_state.setdefault("failed downloads", [])

    def make() -> str | bytes:
        try:
            return content()
        except Exception as error:
            failures.append(f"**{name} was not written.** {in_words(error)}")
            raise

    st.download_button(label, make, name, key=key, icon=":material/download:", on_click="ignore")


def download_file(workspace: Workspace, label: str, name: str, write: Callable[[Path], object]) -> None:
    download(label, name, lambda: workspace.services.exports.written(name, write))


def show_failed_downloads() -> None:
    failures = st.session_state.get("failed downloads", [])
    while failures:
        st.error(failures.pop())
