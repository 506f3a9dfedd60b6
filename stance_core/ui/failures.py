"""Failures in plain words. No traceback reaches the page: an unexpected one goes to the terminal."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from stance_core.errors import StanceError, explain
from stance_core.ui.text import plain


def in_words(error: Exception) -> str:
    """As Markdown."""
    if not isinstance(error, StanceError):
        logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return plain(explain(error, on_page=True))


@contextmanager
def friendly_errors() -> Iterator[None]:
    """Show a failure where it happened, and carry on after the block. Also decorates a fragment or dialog."""
    try:
        yield
    except Exception as error:
        st.error(in_words(error))


def guarded(callback: Callable[..., object]) -> Callable[..., None]:
    """For a widget's callback, which runs before the page and so outside its `friendly_errors`."""

    def run(*arguments: object) -> None:
        try:
            callback(*arguments)
        except Exception as error:
            st.toast(f"**Not done.** {in_words(error)}", icon=":material/error:", duration="infinite")

    return run
