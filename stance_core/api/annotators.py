"""Machine annotators: who has labelled a target's posts, and how well."""

from dataclasses import dataclass

import pandas as pd

from stance_core.api.targets import TargetService
from stance_core.store import machine_labels, posts
from stance_core.store.database import Store


@dataclass(frozen=True)
class AnnotatorService:
    store: Store
    targets: TargetService

    def annotators(self, target: str) -> pd.DataFrame:
        """A row per machine annotator: its `posts`, and its scores on the `checked` ones.

        Those are the posts that also have an imported or randomly drawn label by a person. `net_bias` is
        the annotator's net opinion on them minus the people's.
        """
        from stance_core.evaluation.annotators import measure

        about = self.targets.target(target)
        with self.store.read() as db:
            answers, labelled = machine_labels.current(db, about), posts.labelled(db, about)
        return measure(answers, labelled, about.classes)
