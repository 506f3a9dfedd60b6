"""Listing, creating and changing targets."""

import textwrap

import streamlit as st

from stance_core.ui.context import cached, remember
from stance_core.ui.data.outcome import finish
from stance_core.ui.failures import friendly_errors
from stance_core.ui.jobs import start_job
from stance_core.ui.links import go_to
from stance_core.ui.tables import show_table
from stance_core.ui.text import plain
from stance_core.ui.widgets import confirm_removal, row
from stance_core.vocabulary import Target
from stance_core.wording import counted
from stance_core.workspace import Workspace

_NEW = Target(0, "", takes_unassigned=True)
_REMOVAL = (
    "The labels, model and predictions of **{}** will be erased for good. Its posts stay, under no target."
)
_CLASSES = ("favor, against, none", "favor, against")
_JOB_POSTS = 5_000  # detecting the language of more takes several seconds


def edit_targets(workspace: Workspace) -> None:
    st.caption("A target is what a stance is taken towards: a policy, a person, a claim.")
    targets = {target.id: target for target in workspace.targets()}
    if targets:
        _show_targets(workspace)
    elif workspace.services.data.has_posts():
        st.info("Name a target below. It can take all the posts, or those that match keywords.")
    # A target that was just saved stays open, since its keywords usually take a second try.
    options, saved = [_NEW.id, *targets], st.session_state.get("saved target")
    chosen = st.selectbox(
        "Create or change",
        options,
        options.index(saved) if saved in options else 0,
        format_func=lambda number: targets[number].name if number in targets else "A new target",
        key=f"edited target {workspace.path} {saved}",
        width=420,
    )
    target = targets.get(chosen, _NEW)
    with st.container(border=True):
        name, fields = _ask_fields(workspace, target, key=f"{workspace.path} {target} {len(targets)}")
        with st.container(horizontal=True):
            save = st.button("Create" if target is _NEW else "Save", type="primary")
            if target is not _NEW and st.button("Remove", icon=":material/delete:"):
                warning = _REMOVAL.format(plain(target.name))
                confirm_removal("target", warning, lambda: _remove(workspace, target))
        if save:
            with friendly_errors(), st.spinner("Choosing its posts"):
                _save(workspace, target, name, fields)


def _show_targets(workspace: Workspace) -> None:
    show_table(
        cached(workspace.services.targets.target_table),
        name=("Target", plain),
        description=("The author supports", plain),
        classes=("Classes", "{}"),
        posts=("Posts", "{:,}"),
        labels=("Labels", "{:,}"),
        keywords=("Keywords", plain),
        languages=("Languages", plain),
    )
    with row():
        go_to("timeline", "Next: read the timeline")
        if spare := cached(workspace.contents)["without_target"]:
            st.caption(f"{counted(spare, 'post is', 'posts are')} under no target, and left unread.")


def _ask_fields(workspace: Workspace, target: Target, key: str) -> tuple[str, dict[str, object]]:
    left, right = st.columns(2, gap="large")
    name = left.text_input("Name", target.name, placeholder="Such as: lockdown", key=f"name {key}")
    description = left.text_input(
        "The author supports ...",
        target.description,
        placeholder="Such as: stay-at-home orders",
        help="The model reads each post against this sentence. Left empty, the name completes it.",
        key=f"description {key}",
    )
    classes = left.radio("Classes", _CLASSES, int(target.two_classes), horizontal=True, key=f"classes {key}")
    codes, example = ", ".join(target.languages), "Any. Or such as: en, es"
    languages = left.text_input("Only these languages", codes, placeholder=example, key=f"languages {key}")
    keywords = right.text_area(
        "Posts that match these keywords",
        "\n".join(map(", ".join, target.keywords)),
        placeholder="Such as:\nlockdown*, stay at home, shelter in place\nnew york, nyc",
        key=f"keywords {key}",
    ).splitlines()
    right.caption("Commas mean or; a new line means and. A star stands for any ending.")
    has_keywords = any(line.strip() for line in keywords)
    usual = workspace.services.targets.usual_scope(target, has_keywords)
    scope = {
        field: right.checkbox(label, usual[field], key=f"{field} {key} {usual}", disabled=not offered)
        for field, label, offered in (
            (
                "takes_imported",
                "Also take all posts imported under this target",
                has_keywords and target is not _NEW,
            ),
            ("takes_unassigned", "Also take all posts imported under no target", True),
        )
    }
    if has_keywords:
        with right, friendly_errors():
            _show_matches(workspace, keywords)
    fields = {"description": description.strip(), "two_classes": classes == _CLASSES[1], "keywords": keywords}
    return name, {**fields, "languages": languages, **scope}


def _show_matches(workspace: Workspace, keywords: list[str]) -> None:
    count, texts = cached(workspace.services.targets.keyword_matches, keywords)
    st.markdown(f"**{count:,}** of {cached(workspace.contents)['posts']:,} posts match.")
    for text in texts[:3]:
        st.caption(f"“{plain(textwrap.shorten(text, 200))}”")


def _save(workspace: Workspace, target: Target, name: str, fields: dict[str, object]) -> None:
    languages = str(fields["languages"])
    is_slow = languages.strip() and not target.languages and cached(workspace.contents)["posts"] > _JOB_POSTS
    if is_slow:
        fields["languages"] = None
    if target is _NEW:
        saved = workspace.add_target(name, **fields)
    else:
        saved = workspace.edit_target(target.name, name=name, **fields)
    remember("target", saved.name)
    st.session_state["saved target"] = saved.id
    if is_slow:
        start_job(
            workspace, "Choosing posts by language", "choose_languages", target=saved.name, codes=languages
        )
    finish(f'Saved the target "{saved.name}", with {counted(workspace.counts(saved.name)["posts"], "post")}.')


def _remove(workspace: Workspace, target: Target) -> None:
    workspace.remove_target(target.name)
    finish(f'Removed the target "{target.name}".')
