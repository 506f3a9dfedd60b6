"""Tables whose cells wrap, so that nothing is cut off at any width."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from stance_core.ui.text import aside, marked, plain

Column = tuple[str, str | Callable[[Any], str]]
"""A heading, and a format such as "{:.2f}" or a function that gives a cell's Markdown."""

LABEL: Column = ("Label", marked)
PREDICTED: Column = ("Predicted", marked)
DATE = "{:%d %b %Y}"

_MOST_ROWS, _POSTS_A_PAGE, _LONGEST_POST, _SHORT_CELL = 30, 10, 700, 22


def show_table(rows: pd.DataFrame, /, **columns: Column) -> None:
    """Those of the `columns` that `rows` has, in that order. A missing value is an empty cell."""
    cells = {
        heading: rows[name].astype(object).map(form.format if isinstance(form, str) else form, "ignore")
        for name, (heading, form) in columns.items()
        if name in rows
    }
    show_markdown_table(pd.DataFrame(cells).fillna(""))


def show_text_table(cells: pd.DataFrame) -> None:
    show_markdown_table(cells.map(unbroken))


def unbroken(text: str) -> str:
    """As Markdown. Hard spaces keep a short cell, such as a date or an interval, on one line."""
    return plain(text).replace(" ", "\u00a0") if len(text) <= _SHORT_CELL else plain(text)


def show_markdown_table(cells: pd.DataFrame) -> None:
    st.table(
        cells, border="horizontal", hide_index=True, height=600 if len(cells) > _MOST_ROWS else "content"
    )


def show_posts(
    posts: pd.DataFrame, key: str, notes: Mapping[str, str] | None = None, **columns: Column
) -> None:
    """A page of posts. `notes` gives the columns to put under the text, each with its format."""
    table, pages = st.container(), -(-len(posts) // _POSTS_A_PAGE)
    page = st.pagination(pages, key=f"{key} {len(posts)}") if pages > 1 else 1
    shown = posts.iloc[(page - 1) * _POSTS_A_PAGE :].head(_POSTS_A_PAGE)

    def post(row: Mapping[str, Any]) -> str:
        facts = [form.format(row[name]) for name, form in (notes or {}).items() if pd.notna(row[name])]
        # A long link needs places to break, or it widens the table.
        breakable = re.sub(r"\S{40}", "\\g<0>\u200b", shortened(row["text"]))
        return plain(breakable) + aside(plain(" · ".join(facts)))

    with table:
        show_table(
            shown.assign(post=list(map(post, shown.to_dict("records")))), post=("Post", str), **columns
        )


def shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_POST else f"{line[:_LONGEST_POST]}…"
