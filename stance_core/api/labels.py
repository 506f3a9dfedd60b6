"""Labelling posts, and reviewing the labels."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from stance_core.api.queue import QueueService
from stance_core.errors import InputError, check_choice
from stance_core.evaluation.agreement import agreement
from stance_core.models.queue import audit_is_due
from stance_core.store import labels, queue, summaries, targets
from stance_core.store.connection import Connection
from stance_core.store.database import Store
from stance_core.vocabulary import ORIGINS, Question, Target

if TYPE_CHECKING:
    from stance_core.evaluation.learning_curve import LearningCurve

DEFAULT_CODER = "me"


@dataclass(frozen=True)
class LabelService:
    store: Store
    queue: QueueService

    def next_question(
        self, target: str, coder: str = DEFAULT_CODER, second_opinion: bool = False, only_random: bool = False
    ) -> Question | None:
        """The post to label next, or `None` if none is left. It never waits for a model.

        With `second_opinion` it is one that another coder has labelled. With `only_random` it extends the
        audit sample, which is the quickest way to an interval on the timeline.
        """
        with self.queue.opened(target) as (db, about):
            tally = labels.tally(db, about.id, coder)
            pickers = {"queue": queue.next_by_priority, "audit": queue.next_random}
            if second_opinion:
                pickers = {"review": queue.next_of_others}
            elif only_random or audit_is_due(tally["audit"], tally["queue"]):
                del pickers["queue"]
            for origin, pick in pickers.items():
                if post_id := pick(db, about.id, coder):
                    return queue.question(db, about.id, post_id, origin)
        return None

    def answer(self, target: str, question: Question, stance: str, coder: str = DEFAULT_CODER) -> None:
        """Store the label of a post that `next_question` or `undo` gave."""
        with self.store.write() as db:
            about = _checked_target(db, target, question.post_id, stance, coder)
            for post_id in queue.with_repeats(db, about.id, question.post_id):
                labels.put(db, about.id, post_id, stance, coder, question.origin)
            if question.origin == "audit":
                queue.extend_audit(db, about.id, question.post_id)

    def skip(self, target: str, question: Question, coder: str = DEFAULT_CODER) -> None:
        """Do not ask this coder about the text again, until `restore_skipped`."""
        with self.store.write() as db:
            labels.skip(db, targets.get(db, target).id, question.post_id, coder, question.origin)

    def restore_skipped(self, target: str, coder: str = DEFAULT_CODER) -> None:
        with self.store.write() as db:
            labels.forget_skips(db, targets.get(db, target).id, coder)

    def undo(self, target: str, coder: str = DEFAULT_CODER) -> Question | None:
        """Take back the coder's latest label or skip, and return its question. Imported labels stay."""
        with self.store.write() as db:
            about = targets.get(db, target)
            taken = labels.undo(db, about.id, coder)
            return queue.question(db, about.id, *taken) if taken else None

    def label(
        self, target: str, post_id: str, stance: str, coder: str = DEFAULT_CODER, origin: str = "review"
    ) -> None:
        """Label a post of your choice, replacing this coder's earlier label of it.

        Give the origin `audit` only to posts drawn at random: scores and intervals rest on that.
        """
        check_choice("origin", origin, [name for name in ORIGINS if name != "file"])
        with self.store.write() as db:
            labels.put(
                db, _checked_target(db, target, post_id, stance, coder).id, post_id, stance, coder, origin
            )

    def settle(self, target: str, post_id: str, stance: str, coder: str = DEFAULT_CODER) -> None:
        """Rule on a post and its labelled repeats. The ruling counts; the coders' labels stay on record."""
        with self.store.write() as db:
            about = _checked_target(db, target, post_id, stance, coder)
            for repeat in queue.with_repeats(db, about.id, post_id):
                labels.put(db, about.id, repeat, stance, coder, "settled")

    def unsettle(self, target: str, post_id: str) -> None:
        """Take back the ruling on a post and its repeats."""
        with self.store.write() as db:
            about = targets.get(db, target)
            for repeat in queue.with_repeats(db, about.id, post_id):
                labels.drop_ruling(db, about.id, repeat)

    def label_tally(self, target: str, coder: str = DEFAULT_CODER) -> dict[str, int]:
        """Posts that are `labelled`, by `audit` and by `queue`; the coder's `answers` and `skipped` posts."""
        with self.store.read() as db:
            return labels.tally(db, targets.get(db, target).id, coder)

    def coders(self, target: str) -> pd.DataFrame:
        """How many texts each coder labelled, by stance. A file that names no coder counts as one."""
        with self.queue.opened(target) as (db, about):
            return labels.coders(db, about.id)

    def agreement(self, target: str) -> pd.DataFrame:
        """For each two coders: how many texts both labelled, the share they agree on, and Cohen's kappa."""
        with self.queue.opened(target) as (db, about):
            return agreement(labels.pairs(db, about.id))

    def disagreements(self, target: str) -> pd.DataFrame:
        """Posts whose coders differ and that have no ruling. No model learns from them."""
        with self.queue.opened(target) as (db, about):
            return labels.disagreements(db, about.id)

    def suspect_labels(self, target: str) -> pd.DataFrame:
        """Labels that the last `refit_queue` finds likely to be wrong, the least believable first."""
        with self.queue.opened(target) as (db, about):
            return labels.suspects(db, about.id)

    def learning_curve(self, target: str) -> "LearningCurve | None":
        """From the last `refit_queue`; `None` if there were too few audit or file labels to score on."""
        with self.store.read() as db:
            return summaries.get(db, targets.get(db, target).id, "curve")


def _checked_target(db: Connection, target: str, post_id: str, stance: str, coder: str) -> Target:
    """Check a label, and make its post known to the queue."""
    about = targets.get(db, target)
    if stance not in about.classes:
        raise InputError(f'"{about.name}" has no stance "{stance}". Choose from: {", ".join(about.classes)}.')
    if not coder.strip():
        raise InputError("A label needs its coder's name.")
    if not queue.include(db, about.id, post_id):
        raise InputError(f'"{about.name}" has no post with the id {post_id}.')
    return about
