"""The invented New York study."""

from dataclasses import dataclass

from stance_core import progress
from stance_core.api.data import DataService
from stance_core.api.imports import ImportService
from stance_core.api.predictions import PredictionService
from stance_core.demo.study import TARGETS, invent_study
from stance_core.errors import InputError
from stance_core.locations import DATA


@dataclass(frozen=True)
class DemoService:
    data: DataService
    imports: ImportService
    predictions: PredictionService

    def load_demo(self, recipe: str = "lexical") -> None:
        """Import the demo, then train and score its three targets. It never joins real posts."""
        if not self.data.is_synthetic() and self.data.has_posts():
            raise InputError(
                "This workspace holds your own posts, and the demo's invented ones must not mix with them. "
                "Load the demo into a new workspace."
            )
        progress.report("Importing the demo")
        study = invent_study(DATA / "demo")
        posts = study.posts.drop(columns="retweet_of")
        posts.attrs["name"], study.edges.attrs["name"] = "demo posts", "demo edges"
        self.imports.import_posts(posts, synthetic=True, sample="random")
        self.imports.import_edges(study.edges, synthetic=True)
        self.imports.import_events(DATA / "events.csv")
        self.data.set_time_zone("America/New_York")
        for target in TARGETS:
            self.predictions.train_and_predict(target, recipe=recipe)
