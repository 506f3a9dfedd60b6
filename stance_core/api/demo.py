"""The invented New York study."""

from stance_core import progress
from stance_core.api.data import DataVerbs
from stance_core.api.predictions import PredictionVerbs
from stance_core.demo.study import TARGETS, invent_study
from stance_core.errors import InputError
from stance_core.locations import DATA


class DemoVerbs(PredictionVerbs, DataVerbs):
    def load_demo(self, recipe: str = "lexical") -> None:
        """Import the demo, then train and score its three targets. It never joins real posts."""
        if not self.is_synthetic() and self.has_posts():
            raise InputError(
                "This workspace holds your own posts, and the demo's invented ones must not mix with them. "
                "Load the demo into a new workspace."
            )
        progress.report("Importing the demo")
        study = invent_study(DATA / "demo")
        posts = study.posts.drop(columns="retweet_of")
        posts.attrs["name"], study.edges.attrs["name"] = "demo posts", "demo edges"
        self.import_posts(posts, synthetic=True)
        self.import_edges(study.edges, synthetic=True)
        self.import_events(DATA / "events.csv")
        self.set_time_zone("America/New_York")
        for target in TARGETS:
            self.train_and_predict(target, recipe=recipe)
