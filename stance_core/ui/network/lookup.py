"""Looking up one account."""

import pandas as pd
import streamlit as st

from stance_core.charts.stance_mix import stance_mix_chart
from stance_core.errors import InputError
from stance_core.network.names import UNKNOWN
from stance_core.ui.context import cached
from stance_core.ui.tables import DATE, LABEL, PREDICTED, show_posts
from stance_core.ui.text import marked, plain
from stance_core.vocabulary import STANCES
from stance_core.workspace import Workspace

SHOWN_TIES = 1000


def look_up_account(workspace: Workspace, target: str | None) -> None:
    typed = st.text_input("Account", placeholder="A handle or an id", width=420)
    if not typed.strip():
        st.caption("See an account's community, stances, ties and latest posts.")
        return
    try:
        account = cached(workspace.account, typed, target)
    except InputError as error:
        st.info(plain(error))
        return
    st.subheader(plain(account.name), anchor=False)
    stances = [f"{plain(name)}: {marked(said)}" for name, said in account.stances.items() if said != UNKNOWN]
    names = workspace.community_names()
    st.write(" · ".join([plain(names.get(account.community, account.community)), *stances]))
    _show_ties(account.ties.assign(community=account.ties["community"].cat.rename_categories(names)), target)
    if not account.posts.empty:
        st.markdown("**Latest posts**")
        notes = {"created_at": DATE, "target": "about {}"}
        show_posts(account.posts, f"posts by {account.account}", notes, label=LABEL, predicted=PREDICTED)


def _show_ties(ties: pd.DataFrame, target: str | None) -> None:
    mix = ties.groupby(["relation", "direction"])["stance"].value_counts().unstack()[list(STANCES)]
    if len(mix := mix[mix.any(axis=1)]):
        st.markdown(f"**Stance on {plain(target)} of those it is tied to**")
        st.plotly_chart(stance_mix_chart(mix.set_axis([", ".join(row) for row in mix.index])))
    outgoing = int((ties["direction"] == "out").sum())
    shown = f" (the heaviest {SHOWN_TIES:,} are listed)" if len(ties) > SHOWN_TIES else ""
    st.markdown(f"**Ties:** {outgoing:,} out, {len(ties) - outgoing:,} in{shown}")
    st.dataframe(ties.head(SHOWN_TIES).astype({"community": "str", "stance": "str"}), hide_index=True)
