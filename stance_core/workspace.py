"""The Python API: the documented verbs, each a method of a service in `api`."""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import IO, Any, Concatenate, ParamSpec, Self, TypeVar

from stance_core.api import services as api
from stance_core.api.arguments import PathLike
from stance_core.errors import check_options
from stance_core.locations import default_workspace
from stance_core.store.folder import restore

P = ParamSpec("P")
T = TypeVar("T")


def _verb(method: Callable[Concatenate[Any, P], T]) -> Callable[Concatenate["Workspace", P], T]:
    """A service's method as one of `Workspace`, with its signature and docstring."""
    signature = inspect.getfullargspec(method)

    @wraps(method)
    def call(self: "Workspace", /, *arguments: P.args, **options: P.kwargs) -> T:
        if not signature.varkw:  # A verb that takes any keyword checks them itself.
            check_options(options, [*signature.args[1:], *signature.kwonlyargs])
        return self.services.verb(method.__name__)(*arguments, **options)

    return call


class Workspace:
    """A study in a folder: posts, labels, edges, events, models and predictions."""

    def __init__(self, path: PathLike | None = None) -> None:
        """Open the workspace in the folder `path`, creating it if need be."""
        self.path = Path(path or default_workspace()).expanduser().resolve()
        self.services = api.Services(self.path)

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    @classmethod
    def restore(cls, file: PathLike | IO[bytes], path: PathLike | None = None) -> Self:
        """Make a workspace from a backup, in a folder that holds no data yet."""
        destination = Path(path or default_workspace()).expanduser().resolve()
        restore(Path(file).expanduser() if isinstance(file, str | os.PathLike) else file, destination)
        return cls(destination)

    import_posts = _verb(api.ImportService.import_posts)
    import_edges = _verb(api.ImportService.import_edges)
    import_events = _verb(api.ImportService.import_events)
    import_labels = _verb(api.ImportService.import_labels)
    import_predictions = _verb(api.ImportService.import_predictions)
    import_authors = _verb(api.ImportService.import_authors)
    set_sample = _verb(api.ImportService.set_sample)
    import_levels = _verb(api.LevelService.import_levels)
    levels = _verb(api.LevelService.levels)
    imports = _verb(api.DataService.imports)
    skipped_rows = _verb(api.DataService.skipped_rows)
    contents = _verb(api.DataService.contents)
    coverage = _verb(api.DataService.coverage)
    time_zone = _verb(api.DataService.time_zone)
    set_time_zone = _verb(api.DataService.set_time_zone)
    load_demo = _verb(api.DemoService.load_demo)
    watch = _verb(api.WatchService.watch)
    targets = _verb(api.TargetService.targets)
    target = _verb(api.TargetService.target)
    counts = _verb(api.TargetService.counts)
    add_target = _verb(api.TargetService.add_target)
    edit_target = _verb(api.TargetService.edit_target)
    remove_target = _verb(api.TargetService.remove_target)
    next_question = _verb(api.LabelService.next_question)
    answer = _verb(api.LabelService.answer)
    skip = _verb(api.LabelService.skip)
    undo = _verb(api.LabelService.undo)
    label = _verb(api.LabelService.label)
    settle = _verb(api.LabelService.settle)
    agreement = _verb(api.LabelService.agreement)
    disagreements = _verb(api.LabelService.disagreements)
    annotation_plan = _verb(api.AnnotatorService.annotation_plan)
    annotate = _verb(api.AnnotatorService.annotate)
    annotator_prompts = _verb(api.AnnotatorService.annotator_prompts)
    machine_labels = _verb(api.AnnotatorService.machine_labels)
    annotators = _verb(api.AnnotatorService.annotators)
    train = _verb(api.ModelService.train)
    model_card = _verb(api.ModelService.model_card)
    evaluate = _verb(api.ModelService.evaluate)
    predict = _verb(api.PredictionService.predict)
    predictions = _verb(api.PredictionService.predictions)
    try_post = _verb(api.PredictionService.try_post)
    distill = _verb(api.DistillationService.distill)
    experiment = _verb(api.ExperimentService.experiment)
    experiments = _verb(api.ExperimentService.experiments)
    results = _verb(api.ExperimentService.results)
    delete_experiment = _verb(api.ExperimentService.delete_experiment)
    timeline = _verb(api.SeriesService.timeline)
    timeline_basis = _verb(api.SeriesService.timeline_basis)
    net_draws = _verb(api.SeriesService.net_draws)
    post_estimates = _verb(api.SeriesService.post_estimates)
    posts_on = _verb(api.SeriesService.posts_on)
    words_on = _verb(api.SeriesService.words_on)
    events = _verb(api.EventService.events)
    set_events = _verb(api.EventService.set_events)
    event_effects = _verb(api.EventService.event_effects)
    change_points = _verb(api.EventService.change_points)
    compare = _verb(api.ComparisonService.compare)
    trend = _verb(api.ComparisonService.trend)
    findings = _verb(api.FindingService.findings)
    robustness = _verb(api.FindingService.robustness)
    timeline_chart = _verb(api.ChartService.timeline_chart)
    report = _verb(api.ReportService.report)
    prepare_network = _verb(api.NetworkService.prepare_network)
    communities = _verb(api.NetworkService.communities)
    community_names = _verb(api.NetworkService.community_names)
    rename_community = _verb(api.NetworkService.rename_community)
    community_profiles = _verb(api.NetworkService.community_profiles)
    drawing = _verb(api.NetworkService.drawing)
    network_html = _verb(api.NetworkService.network_html)
    author_map = _verb(api.NetworkService.author_map)
    homophily = _verb(api.NetworkService.homophily)
    account = _verb(api.NetworkService.account)
    export_graph = _verb(api.NetworkService.export_graph)
    export_posts = _verb(api.ExportService.export_posts)
    export_study = _verb(api.StudyService.export_study)
    export_labels = _verb(api.ExportService.export_labels)
    remove_import = _verb(api.RemovalService.remove_import)
    remove_author = _verb(api.RemovalService.remove_author)
    readmit_author = _verb(api.RemovalService.readmit_author)
    backup = _verb(api.ExportService.backup)
    delete = _verb(api.RemovalService.delete)
