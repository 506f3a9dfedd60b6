"""Choosing what the timeline shows."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from stance_core.api.arguments import TimelineOptions
from stance_core.api.charts import usual_smoothing
from stance_core.opinion.groups import MOST_GROUPS
from stance_core.opinion.options import BY_COMMUNITY, BY_FILE, LONGEST_WINDOW, PERIODS
from stance_core.ui.context import cached
from stance_core.ui.failures import guarded
from stance_core.ui.network.waiting import wait_for_network
from stance_core.ui.widgets import input_row, kept, pick
from stance_core.vocabulary import Target, time_zones
from stance_core.workspace import Workspace

_MEASURES = {"net": "Net", "shares": "Shares", "score": "Score"}
_MEASURES_HELP = """
- **Net**: the share in favor minus the share against.
- **Shares**: in favor, against and neither.
- **Score**: posts in favor minus posts against, as labelled or predicted, with no correction.
"""
_SMOOTHING = {"day": (1, 3, 7, 15, 29), "week": (1, 3, 5)}
_kept = partial(kept, scope="session")  # The view outlasts a visit to another page.


@dataclass(frozen=True)
class View:
    targets: list[str]
    measure: str
    options: TimelineOptions

    @property
    def unpooled(self) -> TimelineOptions:
        """For results that periods and smoothing do not change, so that they are not computed again."""
        return self.options | {"period": "day", "smooth": 1}

    @property
    def unsplit(self) -> TimelineOptions:
        return self.unpooled | {"split": None, "groups": ()}


def choose_view(workspace: Workspace, target: Target) -> View:
    """The usual choices stand above the chart, and the others are folded away in the sidebar."""
    scope, basis = f"{workspace.path} {target.id}", cached(workspace.timeline_basis, target.name)
    folded = st.sidebar.expander("Options", icon=":material/tune:")
    with (controls := input_row()):
        measure = pick("Show", _MEASURES, help=_MEASURES_HELP, **_kept("measure"))
        period = pick("Period", PERIODS, format_func=str.title, **_kept("period"))
    with folded:
        days = basis.first_day, basis.last_day
        dates = st.date_input("Dates", [], *days, format="YYYY-MM-DD", **_kept(f"dates {scope} {days}"))
        widths = _SMOOTHING.get(period, (1,))
        smooth = st.selectbox(
            "Smoothing",
            widths,
            widths.index(usual_smoothing(basis.posts, basis.days) if period == "day" else 1),
            format_func=lambda width: f"{width} {period}s" if width > 1 else "None",
            disabled=measure == "score" or len(widths) == 1,
            **_kept(f"smoothing {period} {scope}"),
        )
        targets, options = _choose_posts(workspace, target, scope)
    with controls:
        options |= _choose_split(workspace, targets, options)
    start, end = (*dates, None, None)[:2]
    return View(targets, measure, options | {"period": period, "smooth": smooth, "start": start, "end": end})


def _choose_posts(workspace: Workspace, target: Target, scope: str) -> tuple[list[str], TimelineOptions]:
    targets, files = [target.name], []
    if others := [other.name for other in workspace.targets() if other != target]:
        targets += st.multiselect("Other targets", others, placeholder="None", **_kept(f"compared {scope}"))
    if len(known := cached(workspace.services.opinions.timeline_files, targets)) > 1:
        files = st.multiselect("Posts from", known, placeholder="All files", **_kept(f"files {scope}"))
    retweets = st.toggle("Count retweets", True, **_kept("retweets"))
    hint = "An author's posts of one period share one vote."
    voice = "author" if st.toggle("One voice per author", help=hint, **_kept("voice")) else "post"
    window = st.number_input("Days on each side of an event", 2, LONGEST_WINDOW, 7, **_kept("window"))
    st.session_state["time zone"] = workspace.time_zone()
    st.selectbox(
        "Time zone",
        time_zones(),
        key="time zone",
        on_change=guarded(lambda: workspace.set_time_zone(st.session_state["time zone"])),
        help="Where days begin and end, for the whole workspace.",
    )
    return targets, {"files": tuple(files), "retweets": retweets, "voice": voice, "window": window}


def known_splits(workspace: Workspace, targets: list[str]) -> list[str]:
    splits = cached(workspace.services.opinions.timeline_splits)
    several_files = len(cached(workspace.services.opinions.timeline_files, targets)) > 1
    return [name for name in splits if name != BY_FILE or several_files]


def known_groups(workspace: Workspace, targets: list[str], split: str, options: TimelineOptions) -> list[str]:
    if split == BY_COMMUNITY:
        wait_for_network(workspace)
    return cached(workspace.services.opinions.timeline_groups, targets, split=split, files=options["files"])


def _choose_split(workspace: Workspace, targets: list[str], options: TimelineOptions) -> TimelineOptions:
    """The Network page links here with `community` in the address."""
    splits = known_splits(workspace, targets)
    if (linked := st.query_params.pop("community", None)) and BY_COMMUNITY in splits:
        st.session_state["split"], st.session_state["groups"] = BY_COMMUNITY, [linked]
    split = None
    if splits:
        split = st.selectbox("Split by", splits, None, placeholder="Nothing", width=170, **_kept("split"))
    if not split:
        return {"split": None, "groups": ()}
    values = known_groups(workspace, targets, split, options)
    st.session_state["groups"] = [name for name in st.session_state.get("groups", []) if name in values]
    groups = st.multiselect(
        "Groups",
        values,
        format_func=workspace.services.charts.group_namer(split),
        max_selections=MOST_GROUPS,
        placeholder="The largest",
        **_kept("groups"),
    )
    return {"split": split, "groups": tuple(groups)}
