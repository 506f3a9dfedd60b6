"""Pointing to the next step."""

import streamlit as st


def go_to(page: str, label: str, **address: str) -> None:
    """`address` presets the page's choices, such as its `tab`."""
    st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:", query_params=address)


def next_step(message: str, page: str, **address: str) -> None:
    """Say what is missing, and link to the page that supplies it."""
    st.info(message)
    go_to(page, f"Go to {address.get('tab', page.title())}", **address)
