"""One period's posts by stance, and the words that set it apart."""

import datetime as dt

import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.tables import shortened
from stance_core.ui.text import marked, plain
from stance_core.ui.timeline.controls import View
from stance_core.wording import counted
from stance_core.workspace import Workspace

_SHOWN = 20


def choose_day(workspace: Workspace, view: View) -> None:
    timeline = cached(workspace.timeline, view.targets, **view.options)
    busiest, dates = timeline["posts"].idxmax(), timeline["date"].dt.date
    label = f"A {view.options['period']} to read, or click one in the chart"
    date = st.date_input(label, dates[busiest], dates.min(), dates.max(), format="YYYY-MM-DD", width=300)
    show_day(workspace, view, date, key="chosen")


def show_day(workspace: Workspace, view: View, date: dt.date, key: str) -> None:
    target = view.targets[0]
    if len(view.targets) > 1:
        target = st.radio("Target", view.targets, format_func=plain, horizontal=True, key=f"{key} target")
    posts = cached(workspace.posts_on, target, date, _SHOWN, **view.options)
    if posts.empty:
        st.info(f"No scored post falls in this {view.options['period']}.")
        return
    words = cached(workspace.words_on, target, date, **view.options)
    badges = [
        f":{'violet' if word.beyond_chance else 'gray'}-badge[{plain(word.word)}]"
        for word in words.itertuples()
    ]
    st.markdown("**Sets it apart:** " + (" ".join(badges) or "no word or hashtag stands out."))
    chance = "" if words["beyond_chance"].all() else "Grey words may stand out by chance. "
    st.caption(f"{chance}Up to {_SHOWN} texts of each stance, the most repeated first.")
    classes = workspace.target(target).classes
    for stance, column in zip(classes, st.columns(len(classes)), strict=True):
        own = posts[posts["stance"] == stance]
        total = int(own["stance_posts"].max()) if len(own) else 0
        column.markdown(f"**{marked(stance)}** · {counted(total, 'post')}")
        with column.container(height=420 if len(own) > 3 else "content", border=len(own) > 0, gap="xsmall"):
            for post in own.itertuples():
                source = "labelled" if post.labelled else f"predicted, {post.confidence:.0%}"
                st.caption(f"{post.posts:,} copies · {source}" if post.posts > 1 else source)
                st.text(shortened(post.text))
