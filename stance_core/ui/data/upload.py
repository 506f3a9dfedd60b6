"""Uploading files and importing them together."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass

import streamlit as st

from stance_core.api.imports import Plans
from stance_core.ui.context import cached
from stance_core.ui.data.outcome import show_report
from stance_core.ui.data.plan import ask_plan
from stance_core.ui.data.revisions import ask_about_versions
from stance_core.ui.failures import friendly_errors
from stance_core.ui.jobs import start_job
from stance_core.ui.links import go_to, next_step
from stance_core.workspace import Workspace

_JOB_BYTES = 3_000_000  # less than this is imported sooner than a job would start


@dataclass
class _Upload:
    round: int = 0  # A new round empties the uploader.
    batch: str = ""
    imported: str = ""  # the batch that was imported last


def import_files(workspace: Workspace) -> None:
    state = st.session_state.setdefault(f"upload {workspace.path}", _Upload())
    if workspace.services.data.is_synthetic():
        next_step("This workspace holds the demo. Give your own posts a new one.", "data", tab="Workspaces")
    files = st.file_uploader(
        "Files of posts, labels, edges, events or authors, as they were exported",
        accept_multiple_files=True,
        key=f"files {workspace.path} {state.round}",
    )
    batch = hashlib.sha256(" ".join(file.file_id for file in files).encode()).hexdigest()[:16]
    if state.batch not in ("", batch):
        workspace.services.imports.discard_upload(state.batch)
    state.batch = batch
    if not files:
        _show_last_import(workspace, state)
        return

    with st.spinner("Reading the start of each file"):
        paths = workspace.services.imports.keep_upload(batch, ((file.name, file) for file in files))
        previews = {path: cached(workspace.services.imports.preview, path) for path in paths}
    # Many files from one export are described once. A few may each be about something else.
    alike = defaultdict(list)
    for path, preview in previews.items():
        alike[(preview.kind, *preview.columns) if len(paths) > 6 else path].append(path)
    groups = list(alike.values())
    targets = [target.name for target in workspace.targets()]
    targets += [name for group in groups for name in previews[group[0]].targets]
    asked = [ask_plan(workspace, group, list(dict.fromkeys(targets))) for group in groups]
    plans, size = None, sum(file.size for file in files)
    if asked and None not in asked:
        by_file = {
            path.name: plan for group, plan in zip(groups, asked, strict=True) for path in group if plan
        }
        with friendly_errors():
            plans = ask_about_versions(workspace, batch, by_file, size)
    if st.button("Import", type="primary", icon=":material/upload:", disabled=not plans) and plans:
        _import(workspace, state, plans, size)


def _import(workspace: Workspace, state: _Upload, plans: Plans, size: int) -> None:
    state.imported = state.batch
    if size > _JOB_BYTES or any(name.endswith((".gz", ".zst", ".zip")) for name in plans):
        state.round, state.batch = state.round + 1, ""
        start_job(workspace, "Importing files", "import_upload", batch=state.imported, plans=plans)
    with friendly_errors(), st.spinner("Importing"):
        workspace.services.imports.import_upload(state.imported, plans)
        state.round, state.batch = state.round + 1, ""
        st.rerun()


def _show_last_import(workspace: Workspace, state: _Upload) -> None:
    held = cached(workspace.imports)["id"].tolist()
    reports = [
        report for report in workspace.services.imports.upload_reports(state.imported) if report.id in held
    ]
    if not reports:
        st.caption(
            "Tables (CSV, TSV, Excel, Parquet, JSON); exports of X, Bluesky, Mastodon, Reddit and Telegram "
            "by the usual tools; edge lists and graph files. Zipped or not. "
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
