"""Showing users' text as text. Streamlit reads Markdown in nearly every label and message."""

import re


def plain(text: object) -> str:
    """Escape `text` for any place where Streamlit renders Markdown.

    Streamlit turns `:smile:`, `->` and bare addresses into emoji, arrows and links after it has read the
    backslashes, so those are also broken up with a word joiner, which has no width.
    """
    joined = re.sub(
        r"(?<=:)(?=[\w/+-])|(?<=[-<>~])(?=[-=>])|(?<=www)(?=\.)|(?<=\w)(?=@)", "\u2060", str(text)
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined).replace("\n", "  \n")
