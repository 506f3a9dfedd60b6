"""Showing users' text as text. Streamlit reads Markdown in nearly every label and message."""

import re

from stance_core.charts.style import STANCE_COLOURS


def plain(text: object) -> str:
    """Escape `text` for any place where Streamlit renders Markdown.

    Streamlit turns `:smile:`, `->` and bare addresses into emoji, arrows and links after it has read the
    backslashes, so those are also broken up with a word joiner, which has no width.
    """
    joined = re.sub(
        r"(?<=:)(?=[\w/+-])|(?<=[-<>~])(?=[-=>])|(?<=www)(?=\.)|(?<=\w)(?=@)", "\u2060", str(text)
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined).replace("\n", "  \n")


def marked(stance: str) -> str:
    """A stance after a dot of its colour. The word keeps the theme's ink, which is legible in both."""
    return f':color[●]{{foreground="{STANCE_COLOURS[stance]}"}}\u00a0{stance}'


def aside(markdown: str) -> str:
    """Small print on a line of its own."""
    return f"  \n:small[:gray[{markdown}]]" if markdown else ""
