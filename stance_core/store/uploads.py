"""Files uploaded in the app, kept inside the workspace until they are imported."""

import json
import re
import shutil
import time
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO

from stance_core.atomic import replacing
from stance_core.ingest.report import ImportReport

_KEPT_SECONDS = 24 * 3600
_REPORTS = "import.reports"


def keep(workspace: Path, batch: str, files: Iterable[tuple[str, IO[bytes]]]) -> list[Path]:
    """Save each (name, content) in the folder of `batch`, unless it is there. No name can lead out of it."""
    for old in (workspace / "uploads").glob("*"):
        if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    _folder(workspace, batch).mkdir(parents=True, exist_ok=True)
    paths: list[Path] = []
    for name, content in files:
        kept = path(workspace, batch, name)
        if kept in paths:
            kept = path(workspace, batch, f"{kept.stem[:40]} ({len(paths)}){kept.suffix[:10]}")
        if not kept.exists():
            content.seek(0)
            with replacing(kept) as draft, draft.open("wb") as out:
                shutil.copyfileobj(content, out)
        paths.append(kept)
    return paths


def keep_reports(workspace: Path, batch: str, finished: list[ImportReport]) -> None:
    """Keep them in place of the batch's files, for a page that waits on a job."""
    _folder(workspace, batch).mkdir(parents=True, exist_ok=True)
    with replacing(path(workspace, batch, _REPORTS)) as draft:
        draft.write_text(json.dumps([asdict(replace(report, differences=[])) for report in finished]))


def reports(workspace: Path, batch: str) -> list[ImportReport]:
    file = path(workspace, batch, _REPORTS)
    return [ImportReport(**stored) for stored in json.loads(file.read_bytes())] if file.exists() else []


def path(workspace: Path, batch: str, name: str) -> Path:
    return _folder(workspace, batch) / safe_name(name)


def discard(workspace: Path, batch: str) -> None:
    shutil.rmtree(_folder(workspace, batch), ignore_errors=True)


def clear(workspace: Path) -> None:
    shutil.rmtree(workspace / "uploads", ignore_errors=True)


def safe_name(name: str) -> str:
    """One plain component of a path, on any system."""
    last = re.split(r"[/\\]", name)[-1]
    return (
        re.sub(r'[\x00-\x1f<>:"|?*]', "_", last).encode()[-200:].decode(errors="ignore").strip(". ") or "file"
    )


def _folder(workspace: Path, batch: str) -> Path:
    return workspace / "uploads" / safe_name(batch)
