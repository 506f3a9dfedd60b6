"""Who is labelling, and by which rules."""

import streamlit as st

from stance_core.api.labels import DEFAULT_CODER
from stance_core.ui.context import recall, remember
from stance_core.ui.failures import guarded
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

_SIDES = """Label the author's stance, not the post's mood.

Favor or against: the post says so outright, takes a side on something tied to the target, implies a side, \
or passes on the view of someone who does.

"""
_NONE = "None: the post is neutral, plain news or off the topic, or its stance cannot be told."
_SKIP = "Skip a post whose stance cannot be told."


def choose_coder() -> str:
    st.session_state["coder box"] = recall("coder") or DEFAULT_CODER
    return st.sidebar.text_input(
        "Coder",
        key="coder box",
        max_chars=60,
        help="Stored with each label. Give each person their own name.",
        on_change=lambda: remember("coder", " ".join(st.session_state["coder box"].split()) or DEFAULT_CODER),
    )


def edit_guidelines(workspace: Workspace, target: Target) -> None:
    key = f"guidelines {(workspace.path, target.id)}"

    def save() -> None:
        workspace.edit_target(target.name, guidelines=st.session_state[key])

    st.write(f"Stance towards **{plain(target.topic)}**")
    st.text_area(
        "Guidelines",
        target.guidelines or _SIDES + (_SKIP if target.two_classes else _NONE),
        height=330,
        key=key,
        on_change=guarded(save),
    )
    st.caption("Shared by all coders, and saved when you leave the box.")
