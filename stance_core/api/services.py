"""The services of one workspace, each given what it needs."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from stance_core.api.annotators import AnnotatorService
from stance_core.api.charts import ChartService
from stance_core.api.comparisons import ComparisonService
from stance_core.api.data import DataService
from stance_core.api.demo import DemoService
from stance_core.api.distillation import DistillationService
from stance_core.api.events import EventService
from stance_core.api.experiments import ExperimentService
from stance_core.api.exports import ExportService
from stance_core.api.findings import FindingService
from stance_core.api.imports import ImportService
from stance_core.api.labels import LabelService
from stance_core.api.levels import LevelService
from stance_core.api.models import ModelService
from stance_core.api.network import NetworkService
from stance_core.api.opinions import OpinionService
from stance_core.api.predictions import PredictionService
from stance_core.api.queue import QueueService
from stance_core.api.removal import RemovalService
from stance_core.api.report import ReportService
from stance_core.api.series import SeriesService
from stance_core.api.study import StudyService
from stance_core.api.targets import TargetService
from stance_core.api.watch import WatchService
from stance_core.errors import WorkspaceError
from stance_core.jobs.board import Board
from stance_core.store.database import Store


class Services:
    def __init__(self, folder: Path) -> None:
        self.store = store = Store(folder)
        self.jobs = Board(folder)
        self.targets = targets = TargetService(store)
        self.data = DataService(store, targets)
        self.removal = RemovalService(store, self.jobs)
        self.imports = ImportService(store, targets, self.removal)
        self.levels = LevelService(store)
        self.annotators = AnnotatorService(store, targets)
        self.models = ModelService(store, targets)
        self.predictions = PredictionService(store, targets, self.models)
        self.distillation = DistillationService(store, targets, self.models, self.predictions)
        self.experiments = ExperimentService(store, self.models)
        self.queue = QueueService(store, self.models, self.jobs)
        self.labels = LabelService(store, self.queue)
        self.network = NetworkService(store, targets, self.models)
        self.exports = ExportService(store, targets, self.network)
        self.opinions = OpinionService(store, targets, self.network)
        self.series = SeriesService(store, targets, self.opinions)
        self.events = EventService(store, self.opinions)
        self.comparisons = ComparisonService(self.opinions)
        self.findings = FindingService(store, self.models, self.opinions, self.series, self.events)
        self.charts = ChartService(self.data, self.network, self.series, self.events, self.levels)
        answers = self.models, self.series, self.events, self.comparisons, self.findings
        self.reports = ReportService(*answers, self.charts)
        self.studies = StudyService(
            store, self.data, self.models, self.series, self.events, self.findings, self.levels
        )
        self.demo = DemoService(self.data, self.imports, self.predictions)
        self.watch = WatchService(store, targets, self.imports, self.models, self.predictions)
        with suppress(WorkspaceError):  # On a full disk it is tried again next time.
            self.removal.finish_erasure()

    def verb(self, name: str) -> Callable[..., Any]:
        """The method of this name, from whichever service has it."""
        (owner,) = (service for service in vars(self).values() if name in vars(type(service)))
        return getattr(owner, name)
