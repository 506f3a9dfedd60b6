"""The timeline as files of data, and as a report."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import pandas as pd

from stance_core.api.arguments import PathLike, Targets, TimelineOptions
from stance_core.api.charts import ChartService, usual_smoothing
from stance_core.api.comparisons import ComparisonService
from stance_core.api.events import EventService
from stance_core.api.findings import FindingService
from stance_core.api.models import ModelService
from stance_core.api.series import SeriesService
from stance_core.atomic import write_file
from stance_core.ingest.spreadsheet import safe_csv

PRIVATE: TimelineOptions = {"real_authors": False}


@dataclass(frozen=True)
class ReportService:
    models: ModelService
    series: SeriesService
    events: EventService
    comparisons: ComparisonService
    findings: FindingService
    charts: ChartService

    def timeline_csv(self, target: Targets, **options: Unpack[TimelineOptions]) -> bytes:
        return as_csv(self.series.timeline(target, **PRIVATE | options))

    def effects_csv(
        self, target: Targets, changes: bool = False, **options: Unpack[TimelineOptions]
    ) -> bytes:
        """`event_effects` or, with `changes`, `change_points`."""
        table = self.events.change_points if changes else self.events.event_effects
        return as_csv(table(target, **PRIVATE | options))

    def export_timeline(self, target: Targets, out: PathLike, **options: Unpack[TimelineOptions]) -> Path:
        return write_file(out, ".csv", lambda: self.timeline_csv(target, **options))

    def export_effects(
        self, target: Targets, out: PathLike, changes: bool = False, **options: Unpack[TimelineOptions]
    ) -> Path:
        return write_file(out, ".csv", lambda: self.effects_csv(target, changes, **options))

    def report(self, target: Targets, out: PathLike, **options: Unpack[TimelineOptions]) -> Path:
        """Write one self-contained page: findings, charts, events, groups and methods. No author, no post."""
        return write_file(out, ".html", lambda: self.report_html(target, **options).encode())

    def report_html(self, target: Targets, **options: Unpack[TimelineOptions]) -> str:
        from stance_core.api.report_content import ReportContent

        csv = self.timeline_csv(target, **options)
        names = [about.name for about in self.series.opinions.named(target)]
        if options.get("period", "day") == "day" and "smooth" not in options:
            basis = self.series.timeline_basis(names[0], **options)
            options["smooth"] = usual_smoothing(basis.posts, basis.days)
        content = ReportContent(self, names, PRIVATE | options)
        return content.report(csv).html()


def as_csv(table: pd.DataFrame) -> bytes:
    """The mark that tells Excel of UTF-8 spoils the first name for some readers, and ASCII needs none."""
    marked = safe_csv(table)
    unmarked = marked.removeprefix(codecs.BOM_UTF8)
    return unmarked if unmarked.isascii() else marked
