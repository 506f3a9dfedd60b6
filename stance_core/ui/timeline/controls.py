"""Choosing what the timeline shows."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from stance_core.api.arguments import TimelineOptions
from stance_core.opinion.groups import MOST_GROUPS
from stance_core.opinion.options import BY_COMMUNITY, BY_FILE
from stance_core.ui.context import cached
from stance_core.ui.failures import guarded
from stance_core.ui.network.waiting import wait_for_network
from stance_core.ui.widgets import kept, pick
from stance_core.vocabulary import Target, time_zones
from stance_core.workspace import Workspace

_MEASURES = {"net": "Net share", "score": "Score"}
_MEASURES_HELP = """Net share: the estimated share in favor minus the share against.
Score: the plain sum of +1 for each post in favor and −1 for each against."""
_SMOOTHING = {"day": (1, 3, 7, 15, 29), "week": (1, 3, 5)}
_kept = partial(kept, scope="session")  # The view outlasts a visit to another page.
_FEW_A_DAY = 50  # with fewer posts than this, single days are mostly noise


@dataclass(frozen=True)
class View:
    targets: list[str]
    measure: str
    options: TimelineOptions


def choose_view(workspace: Workspace, target: Target) -> View:
    targets, chosen = _choose_posts(workspace, target)
    basis = cached(workspace.timeline_basis, target.name)
    with st.container(horizontal=True):
        measure = pick("Measure", _MEASURES, help=_MEASURES_HELP, **_kept("measure"))
        period = pick("Period", list(_SMOOTHING), format_func=str.title, **_kept("period"))
        widths = _SMOOTHING[period]
        smooth = st.selectbox(
            "Smoothing",
            widths,
            widths.index(7 if period == "day" and basis.posts < _FEW_A_DAY * basis.days else 1),
            format_func=lambda width: f"{width} {period}s" if width > 1 else "None",
            disabled=measure == "score",
            width=120,
            **_kept(f"smoothing {period} {workspace.path} {target.id}"),
        )
        split = _choose_split(workspace, targets, chosen)
    window = st.session_state.get("window", 7)
    return View(targets, measure, chosen | split | {"period": period, "smooth": smooth, "window": window})


def _choose_posts(workspace: Workspace, target: Target) -> tuple[list[str], TimelineOptions]:
    scope = f"{workspace.path} {target.id}"
    with st.sidebar:
        others = [other.name for other in workspace.targets() if other != target]
        targets = [target.name]
        if others:
            targets += st.multiselect(
                "Compare with", others, placeholder="No other target", **_kept(f"compared {scope}")
            )
        known = cached(workspace.services.opinions.timeline_files, targets)
        files = []
        if len(known) > 1:
            files = st.multiselect("Posts from", known, placeholder="All files", **_kept(f"files {scope}"))
        basis = cached(workspace.timeline_basis, target.name)
        days = basis.first_day, basis.last_day
        dates = st.date_input("Dates", [], *days, format="YYYY-MM-DD", **_kept(f"dates {scope} {days}"))
        retweets = st.toggle("Count retweets", True, **_kept("retweets"))
        hint = "In net, an author's posts of one period share one vote."
        voice = "author" if st.toggle("One voice per author", help=hint, **_kept("voice")) else "post"
        st.session_state["time zone"] = workspace.time_zone()
        st.selectbox(
            "Time zone",
            time_zones(),
            key="time zone",
            on_change=guarded(lambda: workspace.set_time_zone(st.session_state["time zone"])),
            help="Where days begin and end, for the whole workspace.",
        )
    start, end = (*dates, None, None)[:2]
    return targets, {"files": tuple(files), "retweets": retweets, "voice": voice, "start": start, "end": end}


def _choose_split(workspace: Workspace, targets: list[str], chosen: TimelineOptions) -> TimelineOptions:
    """The Network page links here with `community` in the address."""
    splits = cached(workspace.services.opinions.timeline_splits)
    if len(cached(workspace.services.opinions.timeline_files, targets)) < 2:
        splits = [name for name in splits if name != BY_FILE]
    if (linked := st.query_params.pop("community", None)) and BY_COMMUNITY in splits:
        st.session_state["split"], st.session_state["groups"] = BY_COMMUNITY, [linked]
    split = st.selectbox("Split by", splits, None, placeholder="Nothing", width=160, **_kept("split"))
    if not split:
        return {}
    if split == BY_COMMUNITY:
        wait_for_network(workspace)
    values = cached(workspace.services.opinions.timeline_groups, targets, split=split, files=chosen["files"])
    st.session_state["groups"] = [name for name in st.session_state.get("groups", []) if name in values]
    groups = st.multiselect(
        "Show", values, max_selections=MOST_GROUPS, placeholder="The largest", **_kept("groups")
    )
    return {"split": split, "groups": tuple(groups)}
