"""CSS for what the theme in `.streamlit/config.toml` cannot set."""

import streamlit as st

from stance_core.charts.style import STANCE_COLOURS, STANCE_INKS

_RULES = """
.stMainBlockContainer { padding: 2.5rem 3rem 4rem; max-width: 1500px }
[data-testid="stCaptionContainer"] { opacity: 0.8 }
[data-testid="stSidebarHeader"]::before {
    content: "Stance Monitor"; font-size: 1.15rem; font-weight: 700; white-space: nowrap
}
.stTable th { white-space: normal; color: inherit }
.stTable td, .stTable td * { max-width: none !important }
.stTable td p { white-space: normal; overflow-wrap: break-word }
"""


def apply_style() -> None:
    """A button whose key starts with `stance-favor`, and so on, takes that stance's colour."""
    buttons = "".join(
        f'.stApp [class*="st-key-stance-{stance}"] button:is(:enabled, :hover, :focus) '
        f"{{ background: {colour}; border-color: {colour}; color: {STANCE_INKS[stance]} }}"
        for stance, colour in STANCE_COLOURS.items()
    )
    st.html(f"<style>{_RULES}{buttons}</style>")
