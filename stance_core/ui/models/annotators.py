"""The Annotators tab: how good each machine annotator is, importing its labels, and asking an LLM."""

import secrets

import streamlit as st

from stance_core.annotate import BUDGET
from stance_core.annotate.server import KEY
from stance_core.api.arguments import PredictionOptions
from stance_core.evaluation.held_out import FEWEST_LABELS
from stance_core.ui.context import cached
from stance_core.ui.data.outcome import show_report
from stance_core.ui.failures import friendly_errors
from stance_core.ui.links import next_step
from stance_core.ui.models.training import job_button
from stance_core.ui.tables import show_table
from stance_core.ui.text import plain
from stance_core.ui.widgets import kept
from stance_core.vocabulary import Target
from stance_core.wording import counted
from stance_core.workspace import Workspace


def annotators_panel(workspace: Workspace, target: Target) -> None:
    st.write(
        "An LLM can label posts for you. The model learns from its labels, but they never count as truth: "
        "people's random labels measure and correct them."
    )
    _show_annotators(workspace, target)
    left, right = st.columns(2, gap="large")
    with left, friendly_errors():
        _import_form(workspace, target)
    with right, friendly_errors():
        _ask_form(workspace, target)


def _show_annotators(workspace: Workspace, target: Target) -> None:
    table = cached(workspace.annotators, target.name)
    if table.empty:
        return
    low, high = (table[name].dropna().map("{:.2f}".format) for name in ("macro_f1_low", "macro_f1_high"))
    show_table(
        table.assign(interval=low.astype("str") + "–" + high.astype("str")),
        annotator=("Annotator", plain),
        posts=("Posts", "{:,}"),
        checked=("Checked by people", "{:,}"),
        macro_f1=("Macro-F1", "{:.2f}"),
        interval=("90% interval", "{}"),
        accuracy=("Accuracy", "{:.0%}"),
        net_bias=("Bias in net opinion", "{:+.2f}"),
    )
    st.caption(
        "Measured on the posts that also have an imported or randomly drawn label. To erase an annotator's "
        "labels, remove its import on the Data page."
    )
    if table["macro_f1"].isna().any():
        next_step(
            f"An annotator is measured once people have labelled {FEWEST_LABELS} of its posts.", "label"
        )
    for asked in cached(workspace.annotator_prompts, target.name).itertuples():
        with st.expander(plain(f"The prompt of import {asked.import_id}: {asked.model} at {asked.url}")):
            st.code(asked.prompt, language=None, wrap_lines=True)


def _import_form(workspace: Workspace, target: Target) -> None:
    st.subheader("Import its labels", anchor=False)
    service, state = workspace.services.imports, f"predictions {workspace.path} {target.id}"
    with st.form(state, clear_on_submit=True, border=False):
        file = st.file_uploader("A table with id, and stance or p_favor, p_against and p_none")
        name = st.text_input("Annotator's name", placeholder="The file's name")
        submitted = st.form_submit_button("Import", icon=":material/upload:")
    if submitted and file:
        batch, options = secrets.token_hex(8), PredictionOptions(target=target.name, name=name)
        try:
            with st.spinner("Importing"):
                paths = service.keep_upload(batch, [(file.name, file)])
                plans = {path.name: ("predictions", options) for path in paths}
                st.session_state[f"{state} reports"] = service.import_upload(batch, plans)
        finally:
            service.discard_upload(batch)
        st.rerun()
    for report in st.session_state.get(f"{state} reports", ()):
        if report.id in cached(workspace.imports)["id"].tolist():
            show_report(workspace, report, state)


def _ask_form(workspace: Workspace, target: Target) -> None:
    st.subheader("Ask an LLM", anchor=False)
    url = st.text_input(
        "Server",
        placeholder="http://localhost:11434/v1",
        help=f"Any OpenAI-compatible server. If it needs a key, start the app with the key in {KEY}.",
        **kept("annotator url"),
    )
    left, right = st.columns([2, 1])
    model = left.text_input("Model", **kept("annotator model"))
    budget = right.number_input(
        "Budget, in posts",
        1,
        value=BUDGET,
        step=100,
        help="In all runs together.",
        **kept("annotator budget"),
    )
    retry = st.checkbox("Ask again where the answer was no stance")
    if not (url.strip() and model.strip()):
        st.caption("You will see what would be sent, and where, before any post leaves.")
        return
    plan = cached(workspace.annotation_plan, target.name, url, model, budget, retry=retry)
    (st.info if plan.server.is_local or not plan.count else st.warning)(plain(plan))
    with st.expander("The prompt, with the target's guidelines"):
        st.code(plan.run.prompt, language=None, wrap_lines=True)
    if plan.count:
        label = plain(f"Send {counted(plan.count, 'post')} to {plan.server.host}")
        agreed = {"url": plan.server.url, "model": model, "budget": plan.budget, "retry": retry}
        job_button(workspace, target, label, f"Labelling {target.name}", "annotate", confirm=True, **agreed)
