"""Choosing what the timeline shows."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from stance_core.opinion.groups import MOST_GROUPS
from stance_core.opinion.options import BY_COMMUNITY, BY_FILE
from stance_core.ui.context import cached
from stance_core.ui.failures import guarded
from stance_core.ui.network.waiting import wait_for_network
from stance_core.vocabulary import Target, time_zones
from stance_core.workspace import Workspace

_MEASURES = {"net": "Net share", "score": "Score"}
_SMOOTHING = {"day": (1, 3, 7, 15, 29), "week": (1, 3, 5)}
# The view outlasts a visit to another page.
_KEPT: dict[str, Any] = {"persist_state": "session"}
_FEW_A_DAY = 50  # with fewer posts than this, single days are mostly noise


@dataclass(frozen=True)
class View:
    targets: list[str]
    measure: str
    options: dict[str, Any]


def choose_view(workspace: Workspace, target: Target) -> View:
    targets, chosen = _choose_posts(workspace, target)
    basis = cached(workspace.timeline_basis, target.name)
    with st.container(horizontal=True):
        measure = st.segmented_control(
            "Measure",
            list(_MEASURES),
            default="net",
            required=True,
            format_func=_MEASURES.__getitem__,
            help="Net share: the estimated share in favor minus the share against. "
            "Score: the plain sum of +1 for each post in favor and −1 for each against.",
            key="measure",
            **_KEPT,
        )
        period = st.segmented_control(
            "Period",
            list(_SMOOTHING),
            default="day",
            required=True,
            format_func=str.title,
            key="period",
            **_KEPT,
        )
        widths = _SMOOTHING[period]
        smooth = st.selectbox(
            "Smoothing",
            widths,
            widths.index(7 if period == "day" and basis.posts < _FEW_A_DAY * basis.days else 1),
            format_func=lambda width: f"{width} {period}s" if width > 1 else "None",
            disabled=measure == "score",
            width=120,
            key=f"smoothing {period} {workspace.path} {target.id}",
            **_KEPT,
        )
        split = _choose_split(workspace, targets, chosen)
    window = st.session_state.get("window", 7)
    return View(targets, measure, chosen | split | {"period": period, "smooth": smooth, "window": window})


def _choose_posts(workspace: Workspace, target: Target) -> tuple[list[str], dict[str, Any]]:
    scope = f"{workspace.path} {target.id}"
    with st.sidebar:
        others = [other.name for other in workspace.targets() if other != target]
        targets = [target.name]
        if others:
            targets += st.multiselect(
                "Compare with", others, placeholder="No other target", key=f"compared {scope}", **_KEPT
            )
        known = cached(workspace.services.opinions.timeline_files, targets)
        files = []
        if len(known) > 1:
            files = st.multiselect(
                "Posts from", known, placeholder="All files", key=f"files {scope}", **_KEPT
            )
        basis = cached(workspace.timeline_basis, target.name)
        days = basis.first_day, basis.last_day
        dates = st.date_input("Dates", [], *days, format="YYYY-MM-DD", key=f"dates {scope} {days}", **_KEPT)
        retweets = st.toggle("Count retweets", True, key="retweets", **_KEPT)
        by_author = st.toggle(
            "One voice per author",
            help="In net, an author's posts of one period share one vote.",
            key="voice",
            **_KEPT,
        )
        st.session_state["time zone"] = workspace.time_zone()
        st.selectbox(
            "Time zone",
            time_zones(),
            key="time zone",
            on_change=guarded(lambda: workspace.set_time_zone(st.session_state["time zone"])),
            help="Where days begin and end, for the whole workspace.",
        )
    chosen = {"files": tuple(files), "retweets": retweets, "voice": "author" if by_author else "post"}
    return targets, chosen | dict(zip(("start", "end"), dates, strict=False))


def _choose_split(workspace: Workspace, targets: list[str], chosen: dict[str, Any]) -> dict[str, Any]:
    """The Network page links here with `community` in the address."""
    splits = [
        name
        for name in cached(workspace.services.opinions.timeline_splits)
        if name != BY_FILE or len(cached(workspace.services.opinions.timeline_files, targets)) > 1
    ]
    if (linked := st.query_params.pop("community", None)) and BY_COMMUNITY in splits:
        st.session_state["split"], st.session_state["groups"] = BY_COMMUNITY, [linked]
    split = st.selectbox("Split by", splits, None, key="split", placeholder="Nothing", width=160, **_KEPT)
    if not split:
        return {}
    if split == BY_COMMUNITY:
        wait_for_network(workspace)
    values = cached(workspace.services.opinions.timeline_groups, targets, split=split, files=chosen["files"])
    st.session_state["groups"] = [name for name in st.session_state.get("groups", []) if name in values]
    groups = st.multiselect(
        "Show", values, key="groups", max_selections=MOST_GROUPS, placeholder="The largest", **_KEPT
    )
    return {"split": split, "groups": tuple(groups)}
