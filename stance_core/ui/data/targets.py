"""Listing, creating and changing targets."""

import textwrap
from typing import Any

import streamlit as st

from stance_core.ui.context import cached, remember
from stance_core.ui.data.common import finish
from stance_core.ui.frame import friendly_errors
from stance_core.ui.jobs import start_job
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

_NEW = Target(0, "", takes_unassigned=True)
_JOB_POSTS = 5_000  # detecting the language of more takes several seconds


def edit_targets(workspace: Workspace) -> None:
    st.caption("A target is what a stance is taken towards: a policy, a person, a claim.")
    targets = {target.id: target for target in workspace.targets()}
    if targets:
        table = cached(workspace.target_table)
        st.dataframe(table.rename(columns=str.title), hide_index=True)
    chosen = st.selectbox(
        "Create or change",
        [_NEW.id, *targets],
        format_func=lambda number: targets[number].name if number in targets else "A new target",
    )
    target = targets.get(chosen, _NEW)
    with st.container(border=True):
        fields = _ask_fields(workspace, target, key=f"{workspace.path} {target} {len(targets)}")
        with st.container(horizontal=True):
            save = st.button("Create" if target is _NEW else "Save", type="primary")
            if target is not _NEW and st.button("Remove", icon=":material/delete:"):
                _confirm_removal(workspace, target)
        if save:
            with friendly_errors(), st.spinner("Choosing its posts"):
                _save(workspace, target, fields)


def _ask_fields(workspace: Workspace, target: Target, key: str) -> dict[str, Any]:
    left, right = st.columns(2, gap="large")
    with left:
        fields: dict[str, Any] = {
            "name": st.text_input("Name", target.name, placeholder="lockdown", key=f"name {key}"),
            "description": st.text_input(
                "The author supports ...",
                target.description,
                placeholder="stay-at-home orders",
                help="The model reads each post against this sentence. Left empty, the name completes it.",
                key=f"description {key}",
            ).strip(),
            "two_classes": st.radio(
                "Classes",
                [False, True],
                int(target.two_classes),
                lambda two: "favor, against" if two else "favor, against, none",
                horizontal=True,
                key=f"classes {key}",
            ),
            "languages": st.text_input(
                "Only these languages",
                ", ".join(target.languages),
                placeholder="en, es",
                key=f"languages {key}",
            ),
        }
    with right:
        fields["keywords"] = st.text_area(
            "Also take posts that match these keywords",
            "\n".join(map(", ".join, target.keywords)),
            placeholder="lockdown*, stay at home, shelter in place\nnew york, nyc",
            help="One group a line. A post must hold a word from every line. A star stands for any ending.",
            key=f"keywords {key}",
        ).splitlines()
        default = target.takes_unassigned and not (target is _NEW and fields["keywords"])
        fields["takes_unassigned"] = st.checkbox(
            "Also take all posts imported under no target", default, key=f"unassigned {key} {default}"
        )
        if any(line.strip() for line in fields["keywords"]):
            with friendly_errors():
                _show_matches(workspace, fields["keywords"])
    return fields


def _show_matches(workspace: Workspace, keywords: list[str]) -> None:
    count, texts = cached(workspace.keyword_matches, keywords)
    st.markdown(f"**{count:,}** of {cached(workspace.contents)['posts']:,} posts match.")
    for text in texts[:3]:
        st.caption(f"“{plain(textwrap.shorten(text, 200))}”")


def _save(workspace: Workspace, target: Target, fields: dict[str, Any]) -> None:
    languages = fields["languages"]
    is_slow = languages.strip() and not target.languages and cached(workspace.contents)["posts"] > _JOB_POSTS
    if is_slow:
        fields["languages"] = None
    if target is _NEW:
        saved = workspace.add_target(fields.pop("name"), **fields)
    else:
        saved = workspace.edit_target(target.name, **fields)
    remember("target", saved.name)
    if is_slow:
        start_job(
            workspace, "Choosing posts by language", "choose_languages", target=saved.name, codes=languages
        )
    finish(f'Saved the target "{saved.name}".')


@st.dialog("Remove this target?")
def _confirm_removal(workspace: Workspace, target: Target) -> None:
    st.markdown(
        f"The labels, model and predictions of **{plain(target.name)}** will be erased for good. "
        "Its posts stay, under no target."
    )
    if st.button("Remove for good", type="primary"):
        with friendly_errors():
            workspace.remove_target(target.name)
            finish(f'Removed the target "{target.name}".')
