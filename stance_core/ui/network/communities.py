"""The communities: their size, stance mix, top accounts and words."""

from typing import Any

import streamlit as st

from stance_core.charts.stance_mix import stance_mix_chart
from stance_core.network.names import POOLED
from stance_core.ui.context import cached
from stance_core.ui.failures import guarded
from stance_core.ui.links import go_to, next_step
from stance_core.ui.text import plain
from stance_core.ui.widgets import row
from stance_core.vocabulary import STANCES
from stance_core.wording import counted
from stance_core.workspace import Workspace


def show_communities(workspace: Workspace, target: str | None) -> None:
    with st.spinner("Describing the communities"):
        profiles = cached(workspace.community_profiles, target)
    st.caption(
        "A community is a group of authors tied to each other, or to the same accounts, more than to the "
        "rest (Leiden, over all relations). Top accounts are those that its members are most tied to."
    )
    if profiles[list(STANCES)].any(axis=None):
        st.subheader(f"Authors' stance on {plain(target)}", anchor=False)
        st.plotly_chart(stance_mix_chart(profiles.set_index("name")))
    else:
        next_step("Once posts are labelled or scored, this shows which view each community holds.", "models")
    dated = target is not None and cached(workspace.services.series.has_dates, target)
    for number, profile in enumerate(profiles.itertuples()):
        if number % 2 == 0:
            columns = st.columns(2)
        with columns[number % 2].container(border=True, height="stretch"):
            _card(workspace, profile, target, dated)


def _card(workspace: Workspace, profile: Any, target: str | None, dated: bool) -> None:
    known = profile.authors - profile.unknown
    st.markdown(
        f"**{plain(profile.name)}** &ensp; {counted(profile.authors, 'author')}"
        + (f", {known:,} with a known stance" if target else "")
    )
    if profile.community == POOLED:
        st.caption("Groups too small to list one by one. They need have nothing in common.")
    for title, items in (("Top accounts", profile.top_accounts), ("Distinctive words", profile.words)):
        if items:
            st.markdown(f":gray[{title}:] {plain(', '.join(items))}")
    if profile.possible_words and not profile.words:
        st.caption(f"Words more common here, perhaps by chance: {plain(', '.join(profile.possible_words))}")
    with row():
        if profile.community != POOLED:
            _rename(workspace, profile.community, profile.name)
        if dated:
            go_to("timeline", "Its timeline", community=profile.community)


def _rename(workspace: Workspace, community: str, name: str) -> None:
    key = f"name {workspace.path} {community} {name}"
    with st.popover("Rename", type="tertiary", icon=":material/edit:"):
        st.text_input(
            f"Name of {community}",
            name,
            key=key,
            on_change=guarded(lambda: workspace.rename_community(community, st.session_state[key])),
        )
        st.caption("Charts and reports use it. Empty it for the name from its words.")
