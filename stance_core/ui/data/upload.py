"""Uploading files and importing them together."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import streamlit as st

from stance_core.errors import InputError
from stance_core.ui.context import cached
from stance_core.ui.data.outcome import show_report
from stance_core.ui.data.plan import ask_plan
from stance_core.ui.failures import in_words
from stance_core.ui.jobs import start_job
from stance_core.ui.links import go_to, next_step
from stance_core.workspace import Workspace

_JOB_BYTES = 3_000_000  # less than this is imported sooner than a job would start


def import_files(workspace: Workspace) -> None:
    state = st.session_state.setdefault(f"upload {workspace.path}", {"round": 0, "batch": None})
    if workspace.services.data.is_synthetic():
        next_step("This workspace holds the demo. Give your own posts a new one.", "data", tab="Workspaces")
    files = st.file_uploader(
        "Files of posts, labels, edges, events or authors, as they were exported",
        accept_multiple_files=True,
        key=f"files {workspace.path} {state['round']}",
    )
    batch = hashlib.sha256(" ".join(file.file_id for file in files).encode()).hexdigest()[:16]
    if state["batch"] not in (None, batch):
        workspace.services.data.discard_upload(state["batch"])
    state["batch"] = batch
    if not files:
        _show_last_import(workspace, state)
        return

    with st.spinner("Reading the start of each file"):
        groups = _alike(
            workspace, workspace.services.data.keep_upload(batch, ((file.name, file) for file in files))
        )
    targets = [target.name for target in workspace.targets()]
    targets += [
        name for group in groups for name in cached(workspace.services.data.preview, group[0]).targets
    ]
    plans = [ask_plan(workspace, group, list(dict.fromkeys(targets))) for group in groups]
    if st.button("Import", type="primary", icon=":material/upload:", disabled=not plans or None in plans):
        by_file = {
            path.name: plan for group, plan in zip(groups, plans, strict=True) for path in group if plan
        }
        _import(workspace, state, by_file, sum(file.size for file in files))


def _alike(workspace: Workspace, paths: list[Path]) -> list[list[Path]]:
    """Many files from one export are described once. A few may each be about something else."""
    groups = defaultdict(list)
    for path in paths:
        preview = cached(workspace.services.data.preview, path)
        groups[(preview.kind, *preview.columns) if len(paths) > 6 else path].append(path)
    return list(groups.values())


def _import(workspace: Workspace, state: dict[str, Any], plans: dict[str, Any], size: int) -> None:
    batch, newest = state["batch"], max(workspace.imports()["id"], default=0)
    if size > _JOB_BYTES or any(name.endswith((".gz", ".zst", ".zip")) for name in plans):
        state.update(round=state["round"] + 1, batch=None, reports=None, newer_than=newest)
        start_job(workspace, "Importing files", "import_upload", batch=batch, plans=plans)
    try:
        with st.spinner("Importing"):
            state.update(
                reports=workspace.services.data.import_upload(batch, plans), round=state["round"] + 1
            )
    except InputError as error:
        st.error(in_words(error))
    else:
        st.rerun()


def _show_last_import(workspace: Workspace, state: dict[str, Any]) -> None:
    held = cached(workspace.imports)["id"].tolist()
    newer = [number for number in held if number > state.get("newer_than", float("inf"))]
    reports = state.get("reports") or list(map(workspace.services.data.import_report, newer))
    reports = [report for report in reports if report.id in held]
    if not reports:
        st.caption(
            "Tables (CSV, TSV, Excel, Parquet, JSON); exports from X, twarc, 4CAT, Zeeschuimer, twint, "
            "Bluesky, Reddit, Brandwatch and Meltwater; edge lists, GraphML and GEXF. Zipped or not. "
            "You will see how each is read before anything is stored, and no file leaves this computer."
        )
        return
    with st.container(border=True):
        for number, report in enumerate(reports):
            show_report(workspace, report, f"new {number}")
    if not workspace.targets():
        return
    if any(report.kind == "posts" and "created_at" in report.columns for report in reports):
        go_to("timeline", "Next: read the timeline")
    else:
        go_to("models", "Next: train a model")
