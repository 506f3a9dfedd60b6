"""The preview of one file, where the user corrects how it will be read."""

from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import cast

import streamlit as st

from stance_core.api.arguments import ImportOptions, ReadOptions
from stance_core.ingest.columns import KINDS
from stance_core.ingest.preview import Preview
from stance_core.ui.context import cached
from stance_core.ui.text import plain
from stance_core.ui.widgets import input_row
from stance_core.vocabulary import RELATIONS, STANCES, time_zones
from stance_core.workspace import Workspace

_ROLE_LABELS = {"created_at": "Date", "labelled_at": "Labelled at", "lang": "Language"}
_ORDERS = {None: "Work it out", True: "Day first (3 April)", False: "Month first (March 4)"}
_MOST_CODES = 12
_SAMPLES = {
    "random": "At random",
    "by-class": "At random within each stance",
    "picked": "Picked by a person or a model",
}


class Plan(ReadOptions, total=False):
    kind: str


def ask_plan(workspace: Workspace, paths: list[Path], targets: list[str]) -> tuple[str, ImportOptions] | None:
    """The kind and the options to import these files with, or `None` while a question is open."""
    path = paths[0]

    def look(plan: Plan) -> Preview:
        given = {name: value for name, value in plan.items() if value not in (None, {})}
        return cached(workspace.services.imports.preview, path, **given)

    with st.container(border=True):
        heading, body = st.container(), st.container()
        choices, codes = st.container(horizontal=True), st.empty()
        guess = look({})
        key = f"{path.name} {guess.columns}"
        kind = choices.selectbox(
            "This file holds", list(KINDS), list(KINDS).index(guess.kind), key=f"kind {key}"
        )
        key = f"{key} {kind}"
        with st.expander("Columns, dates and encoding", expanded=bool(guess.problem and not guess.codes)):
            roles = st.container()
            with input_row():
                plan: Plan = {"kind": kind, **_ask_options(kind, key)}
            with roles:
                plan["columns"] = _ask_columns(look(plan), key)
        with choices:
            plan |= _ask_subject(look(plan), targets, key)
        if 0 < len(look(plan).codes) <= _MOST_CODES:
            with codes.container():
                plan["stances"] = _ask_codes(look(plan).codes, key)

        preview = look(plan)
        others = f" and {len(paths) - 1} more with the same columns" if len(paths) > 1 else ""
        heading.markdown(f"**{plain(path.name)}**{others} &nbsp; :gray[{plain(preview.format)}]")
        with body:
            _show(preview)
        if kind == "posts" and "stance" in preview.roles and not (preview.targets or preview.problem):
            st.warning("This file has labels. Name the target that they are about.")
            return None
        if preview.problem:
            return None
        with choices:
            sample = ask_sample(f"sample {key}") if "stance" in preview.roles else None
    return plan.pop("kind"), cast(ImportOptions, {**plan, "sample": sample})


def ask_sample(
    key: str, current: str | None = None, on_change: Callable[[], None] | None = None
) -> str | None:
    return st.selectbox(
        "How were the labelled posts chosen?",
        list(_SAMPLES),
        list(_SAMPLES).index(current) if current else None,
        _SAMPLES.__getitem__,
        key,
        "Only a random sample can measure the model's errors, and so give the timeline an interval. If you "
        "do not say, the labels are used as one only on the dates where they look like one.",
        on_change,
        placeholder="I do not know",
        width=320,
    )


def _show(preview: Preview) -> None:
    if len(preview.rows):
        filled = preview.rows.loc[:, (preview.rows.notna() & (preview.rows != "")).any()]
        widths = {"text": st.column_config.TextColumn(width=360)}
        if preview.kind == "events" and not preview.problem:
            widths["date"] = st.column_config.DateColumn(format="YYYY-MM-DD")
        height = min(178, 38 + 35 * len(filled))
        st.dataframe(filled, column_config=widths, hide_index=True, height=height, placeholder="")
    for note in preview.notes:
        st.caption(plain(note))
    if preview.problem and preview.can_be_settled:
        st.warning(f"{plain(preview.problem)} Settle this with the choices below.")
    elif preview.problem:
        st.error(plain(preview.problem))


def _ask_options(kind: str, key: str) -> ReadOptions:
    options: ReadOptions = {}
    if kind not in ("edges", "authors"):
        options["day_first"] = st.selectbox(
            "03/04/2020 means", list(_ORDERS), format_func=_ORDERS.__getitem__, key=f"order {key}"
        )
    if kind == "posts":
        options["time_zone"] = st.selectbox(
            "Times with no zone are in", time_zones(), None, placeholder="UTC", key=f"zone {key}"
        )
    options["encoding"] = (
        st.text_input("Encoding", placeholder="Work it out", key=f"encoding {key}").strip() or None
    )
    options["no_header"] = st.checkbox("No header row", key=f"header {key}") or None
    return options


def _ask_columns(preview: Preview, key: str) -> dict[str, str]:
    """Only the roles that the user changed, since the others may go by another name in the next file."""
    changed, slots = {}, cycle(st.columns(4))
    for role in KINDS[preview.kind].roles:
        found, choices = preview.roles.get(role, ""), ["", *preview.columns]
        chosen = next(slots).selectbox(
            f"{_ROLE_LABELS.get(role, role.title())} column",
            choices,
            choices.index(found),
            format_func=lambda name: name or "(none)",
            key=f"{role} column {key} {preview.columns}",
        )
        if chosen != found:
            changed[role] = chosen
    return changed


def _ask_subject(preview: Preview, targets: list[str], key: str) -> Plan:
    """The target of posts and labels, or the relation of edges."""
    if preview.kind == "edges":
        relation = st.selectbox("Relation", RELATIONS, None, placeholder="As shown", key=f"relation {key}")
        return {"relation": relation}
    if preview.kind not in ("posts", "labels"):
        return {}
    several = len(preview.targets) > 1
    target = st.selectbox(
        "Target",
        targets,
        None,
        placeholder=f"From the file: {', '.join(preview.targets)}"
        if preview.targets
        else "Choose one, or type a new one",
        accept_new_options=True,
        disabled=several,
        key=f"subject {key}",
        help="What the posts take a stance on. You can also leave it, and choose posts by keyword later.",
    )
    return {"target": None if several else target}


def _ask_codes(codes: list[str], key: str) -> dict[str, str]:
    meanings, slots, choices = {}, cycle(st.columns(4)), [*STANCES, "unlabelled"]
    for code in codes:
        label, box = f"{plain(code)} means", f"code {code} {key}"
        meanings[code] = next(slots).selectbox(label, choices, None, placeholder="Choose", key=box)
    return {code: meaning for code, meaning in meanings.items() if meaning}
