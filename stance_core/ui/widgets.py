"""Streamlit widgets with the arguments that the pages always give them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Literal, TypedDict, TypeVar, cast

import streamlit as st

from stance_core.ui.failures import friendly_errors

T = TypeVar("T")

row = partial(st.container, horizontal=True, vertical_alignment="center")
input_row = partial(st.container, horizontal=True, vertical_alignment="bottom")


class _Kept(TypedDict):
    key: str
    persist_state: Literal["page", "session"]


def kept(key: str, scope: Literal["page", "session"] = "page") -> _Kept:
    """Arguments that make a widget keep its value while it is not drawn."""
    return {"key": key, "persist_state": scope}


def pick(label: str, options: Iterable[T], default: T | None = None, **more: Any) -> T:
    """A row of buttons, one of which is always selected. A mapping gives each option's label."""
    if isinstance(options, Mapping):
        more["format_func"] = options.__getitem__
    choices = list(options)
    first = default if default in choices else choices[0]
    return cast(T, st.segmented_control(label, choices, default=first, required=True, **more))


def confirm_removal(what: str, warning: str, remove: Callable[[], object]) -> None:
    @st.dialog(f"Remove this {what}?")
    def dialog() -> None:
        st.markdown(warning)
        if st.button("Remove for good", type="primary"):
            with friendly_errors(), st.spinner("Erasing"):
                remove()

    dialog()
