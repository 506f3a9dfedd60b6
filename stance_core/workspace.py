"""The Python API."""

from stance_core.api.data import DataVerbs
from stance_core.api.demo import DemoVerbs
from stance_core.api.distillation import DistillationVerbs
from stance_core.api.experiments import ExperimentVerbs
from stance_core.api.housekeeping import HousekeepingVerbs
from stance_core.api.labels import LabelVerbs
from stance_core.api.models import ModelVerbs
from stance_core.api.network import NetworkVerbs
from stance_core.api.predictions import PredictionVerbs
from stance_core.api.report import ReportVerbs
from stance_core.api.watch import WatchVerbs


class Workspace(
    HousekeepingVerbs,
    ReportVerbs,
    WatchVerbs,
    NetworkVerbs,
    ExperimentVerbs,
    DistillationVerbs,
    LabelVerbs,
    DemoVerbs,
    PredictionVerbs,
    ModelVerbs,
    DataVerbs,
):
    """A study in a folder: posts, labels, edges, events, models and predictions."""
