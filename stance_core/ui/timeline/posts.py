"""One period's posts by stance, and the words that set it apart."""

import datetime as dt

import streamlit as st

from stance_core.opinion.groups import OTHERS
from stance_core.ui.context import cached
from stance_core.ui.tables import shortened
from stance_core.ui.text import marked, plain
from stance_core.ui.timeline.controls import View
from stance_core.ui.widgets import input_row
from stance_core.wording import counted
from stance_core.workspace import Workspace

_SHOWN = 20


def choose_day(workspace: Workspace, view: View) -> None:
    timeline, period = cached(workspace.timeline, view.targets, **view.options), view.options["period"]
    days, series = timeline["date"].dt.date, ""
    date = days[timeline["posts"].idxmax()]
    with input_row():
        if period != "all":
            label, last = (
                f"A {period} to read, or click one in the chart",
                timeline.get("last_date", days).max(),
            )
            date = st.date_input(label, date, days.min(), last, format="YYYY-MM-DD", width=300)
        if "series" in timeline:
            name = workspace.services.charts.group_namer(view.options["split"])
            series = st.selectbox("Series", timeline["series"].unique(), format_func=name, width=420)
    show_posts_of(workspace, view, series, date)


def show_posts_of(workspace: Workspace, view: View, series: str, date: dt.date) -> None:
    """The posts of one series of the timeline, in the period that holds `date`."""
    target, group = _target_and_group(view, series)
    if group == OTHERS:
        st.info("This series pools the remaining groups. To read one's posts, choose it under Groups.")
        return
    options = view.options | {"groups": (group,)} if view.options["split"] else view.options
    posts = cached(workspace.posts_on, target, date, _SHOWN, **options)
    if posts.empty:
        st.info("No scored post falls in this period.")
        return
    words = cached(workspace.words_on, target, date, **options)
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


def _target_and_group(view: View, series: str) -> tuple[str, str]:
    """With several targets, a series is named "target" or "target: group"."""
    if len(view.targets) == 1:
        return view.targets[0], series
    target = max((name for name in view.targets if f"{series}: ".startswith(f"{name}: ")), key=len)
    return target, series.removeprefix(f"{target}: ")
