"""Comparing two periods, two groups, or how much two groups changed."""

import datetime as dt

import streamlit as st

from stance_core.charts.tables import comparison_table, turnover_table
from stance_core.opinion.results import Comparison
from stance_core.ui.context import cached
from stance_core.ui.tables import show_text_table
from stance_core.ui.text import plain
from stance_core.ui.timeline.controls import View, known_groups, known_splits
from stance_core.ui.widgets import input_row, kept, pick
from stance_core.workspace import Workspace

TAB = "Compare"
_KINDS = {"periods": "Two periods", "groups": "Two groups", "changes": "Two groups' changes"}
_KEYS = ("Period A", "Period B")
_ANY_DATE = dt.date(1970, 1, 1), dt.date(2100, 1, 1)


def picks_periods() -> bool:
    """Whether a drag across the chart now picks a period."""
    return open_tab() == TAB and st.session_state.get("comparison") != "groups"


def open_tab() -> str | None:
    return st.session_state.get("tab") or st.query_params.get("tab")


def picked_periods() -> list[str]:
    """As stretches: none, A alone, or A and B."""
    ends = [st.session_state.get(key, ()) for key in _KEYS]
    stretches = ["{}..{}".format(*days) for days in ends if len(days) == 2]
    return stretches if len(ends[0]) == 2 else []


def pick_period(first: dt.date, last: dt.date) -> None:
    """The first drag gives A and the second B. A third starts again."""
    if len(picked_periods()) == 1:
        st.session_state[_KEYS[1]] = first, last
    else:
        st.session_state[_KEYS[0]], st.session_state[_KEYS[1]] = (first, last), ()


def compare(workspace: Workspace, view: View) -> None:
    target, splits = view.targets[0], known_splits(workspace, view.targets[:1])
    kind = (
        pick("Compare", _KINDS, label_visibility="collapsed", **kept("comparison")) if splits else "periods"
    )
    if kind != "groups":
        with input_row():
            for key in _KEYS:
                st.date_input(key, [], *_ANY_DATE, format="YYYY-MM-DD", width=265, **kept(key))
    options, sides, periods = view.unsplit, picked_periods(), None
    if kind != "periods":
        options["split"], groups = _choose_groups(workspace, view, splits)
        if len(groups) < 2:
            st.info("This split has only one group.")
            return
    if kind != "groups" and len(sides) < 2:
        which = "the second period, B" if sides else "the first period, A"
        st.info(f"Drag across the chart to pick {which}, or enter its dates.")
        return
    if kind != "periods":
        sides, periods = groups, tuple(sides) if kind == "changes" else None
    elif view.options["groups"]:
        options = view.unpooled
    if len(view.targets) > 1:
        st.caption(f"On {plain(target)}.")
    show_comparison(
        workspace, cached(workspace.compare, target, *sides, periods, **options), options["split"]
    )


def _choose_groups(workspace: Workspace, view: View, splits: list[str]) -> tuple[str, list[str]]:
    shown = view.options["split"]
    with input_row():
        start = splits.index(shown) if shown in splits else 0
        split = st.selectbox("Groups by", splits, start, width=170, **kept(f"compared split {shown}"))
        values = known_groups(workspace, view.targets[:1], split, view.options)
        name = workspace.services.charts.group_namer(split)
        return split, [
            st.selectbox(f"Group {letter}", values, n, format_func=name, **kept(f"group {letter} {split}"))
            for n, letter in enumerate("AB"[: len(values)])
        ]


def show_comparison(workspace: Workspace, comparison: Comparison, split: str | None) -> None:
    name = workspace.services.charts.group_namer(split)
    st.markdown(plain(comparison["text"]))
    left, right = st.columns(2, gap="large")
    with left:
        show_text_table(comparison_table(comparison).map(name))
    if len(turnover := turnover_table(comparison)):
        with right:
            show_text_table(turnover)
