"""Machine annotators: asking an LLM to label a target's posts, and measuring those that have."""

import time
from contextlib import closing
from dataclasses import dataclass, field, replace

import pandas as pd

from stance_core import progress
from stance_core.annotate import BUDGET, PARALLEL, prompt
from stance_core.annotate.server import Server
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, NotReadyError, StanceError
from stance_core.ingest.report import ImportReport
from stance_core.store import annotation, machine_labels, posts
from stance_core.store.database import Store
from stance_core.wording import counted

_MOST_PARALLEL, _SECONDS_PER_WRITE = 64, 2


@dataclass(frozen=True)
class AnnotationPlan:
    """What `annotate` would send, and where. As text, it is what the user is asked to agree to."""

    server: Server
    run: annotation.Run
    texts: pd.DataFrame = field(repr=False)
    asked: int
    """The texts that were sent before, with this model and prompt."""
    beyond_budget: int

    @property
    def count(self) -> int:
        return len(self.texts)

    @property
    def budget(self) -> int:
        """With this, `annotate` sends no more than was agreed to, even if posts arrive meanwhile."""
        return self.asked + self.count

    def __str__(self) -> str:
        lines = ["There is nothing to send."]
        if self.count:
            size = self.texts["text"].str[: prompt.LONGEST_POST].str.len().sum() + self.count * len(
                self.run.prompt
            )
            key = (
                f"The key is that in {self.server.key_variable}."
                if self.server.key_variable
                else "No key is sent."
            )
            lines = [
                f"This sends the text of {counted(self.count, 'post')} to {self.server.described}, for the "
                f'model "{self.run.model}": {size:,} characters with the prompt. {key}'
            ]
        if self.asked:
            lines.append(f"Asked before, and not sent again: {self.asked:,}.")
        if self.beyond_budget:
            lines.append(f"Beyond the budget: {self.beyond_budget:,}.")
        return " ".join(lines)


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

    def machine_labels(self, target: str) -> pd.DataFrame:
        """id, annotator, predicted and the probabilities: a table that `import_predictions` reads."""
        rows = self.store.fetch(machine_labels.current, self.targets.target(target))
        return rows.drop(columns="text_key")

    def annotator_prompts(self, target: str) -> pd.DataFrame:
        """What `annotate` has asked about this target: import_id, annotator, url, model, prompt."""
        return self.store.fetch(annotation.prompts, self.targets.target(target))

    def annotation_plan(
        self,
        target: str,
        url: str,
        model: str,
        budget: int = BUDGET,
        name: str | None = None,
        retry: bool = False,
    ) -> AnnotationPlan:
        """What `annotate` would send with these arguments. Nothing is sent."""
        about, server = self.targets.target(target), Server.at(url)
        if not (model := model.strip()):
            raise InputError("Name the model, as the server lists it.")
        if not 0 < budget < 2**32:
            raise InputError(f"The budget is a number of posts, from 1 to {2**32 - 1:,}; found {budget}.")
        if not self.targets.counts(target)["posts"]:
            raise NotReadyError(f'"{about.name}" has no posts to label.')
        annotator = (name or "").strip() or model
        run = annotation.Run(about.id, annotator, server.url, model, prompt.instructions(about))
        return AnnotationPlan(server, run, *self.store.fetch(annotation.unasked, run, int(budget), retry))

    def annotate(
        self,
        target: str,
        url: str,
        model: str,
        budget: int = BUDGET,
        name: str | None = None,
        retry: bool = False,
        parallel: int = PARALLEL,
        confirm: bool = False,
    ) -> ImportReport | None:
        """Have `model`, on the OpenAI-compatible server at `url`, label posts. Returns the import's report.

        No post leaves without `confirm=True`. `budget` is the most posts to send to this model with this
        prompt, in all runs together. Answers are kept as they come, so calling it again resumes. With
        `retry`, posts whose answer was no stance are sent again.
        """
        if not 0 < parallel <= _MOST_PARALLEL:
            raise InputError(f"Ask about 1 to {_MOST_PARALLEL} posts at a time; found {parallel}.")
        plan = self.annotation_plan(target, url, model, budget, name, retry)
        if plan.count and confirm is not True:
            raise InputError(f"{plan} Nothing was sent.", "To agree, pass confirm=True.")
        before, _ = self.store.fetch(annotation.counts, plan.run)
        if plan.count:
            self._ask(plan, self.targets.target(target).classes, parallel)
        report = self._keep(plan, {})
        return report and replace(report, added=max(report.added - before, 0))

    def _ask(self, plan: AnnotationPlan, classes: tuple[str, ...], parallel: int) -> None:
        from stance_core.annotate.client import Annotator

        annotator = Annotator(plan.server, plan.run.model, plan.run.prompt, classes)
        texts = zip(plan.texts["text_key"].tolist(), plan.texts["text"].tolist(), strict=True)
        stage, done, due = f"Asking {plan.run.model}", 0, 0.0
        unsaved: dict[int, str | None] = {}
        progress.report(stage, done, plan.count)
        try:
            with closing(annotator.label(texts, parallel)) as answers:
                for key, stance in answers:
                    unsaved[key], done = stance, done + 1
                    progress.report(stage, done, plan.count)
                    if time.monotonic() >= due:
                        self._keep(plan, unsaved)
                        unsaved, due = {}, time.monotonic() + _SECONDS_PER_WRITE
        except StanceError as error:
            kept = (
                f" What it said about {counted(done, 'post')} is kept: run it again to go on." if done else ""
            )
            raise StanceError(f"{error.problem}{kept}", error.advice) from None
        finally:
            self._keep(plan, unsaved)

    def _keep(self, plan: AnnotationPlan, answers: dict[int, str | None]) -> ImportReport | None:
        with self.store.write() as db:
            return annotation.add(db, plan.run, answers)
