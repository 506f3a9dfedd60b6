"""The timeline as a figure, as a file of data, and as a report."""

import codecs
import datetime as dt
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from stance_core.api.arguments import PathLike, Targets, TimelineOptions
from stance_core.api.data import DataService
from stance_core.api.events import EventService
from stance_core.api.models import ModelService
from stance_core.api.opinions import OpinionService, checked
from stance_core.api.series import SeriesService
from stance_core.atomic import write_file
from stance_core.errors import NotReadyError, check_choice
from stance_core.ingest.spreadsheet import safe_csv
from stance_core.results import ModelCard
from stance_core.wording import INVENTED, SYNTHETIC, outdated, scores

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from stance_core.charts.report import Section
    from stance_core.opinion.basis import Basis

_PRIVATE: TimelineOptions = {"real_authors": False}


@dataclass(frozen=True)
class ReportService:
    data: DataService
    models: ModelService
    opinions: OpinionService
    series: SeriesService
    events: EventService

    def timeline_chart(
        self, target: Targets, measure: str = "net", **options: Unpack[TimelineOptions]
    ) -> "go.Figure":
        """`net` with its interval, or the paper's `score`; with volume, events and change points."""
        from stance_core.charts.opinion import MEASURES, opinion_chart
        from stance_core.opinion.dates import as_days

        check_choice("measure", measure, MEASURES)
        timeline, events = self.series.timeline(target, **options), self.events.events()
        if timeline.empty:
            raise NotReadyError("No posts are left by these choices. Widen the dates, or include retweets.")
        partial = "scored_share" in timeline
        notices = {"Synthetic demo": self.data.is_synthetic(), "Partial: not all posts are scored": partial}
        return opinion_chart(
            timeline,
            events[checked(options).dates.holds(as_days(events["date"]))],
            self.events.change_points(target, **options) if measure == "net" else None,
            measure,
            ". ".join(notice for notice, applies in notices.items() if applies),
            [about.name for about in self.opinions.named(target)],
        )

    def timeline_csv(self, target: Targets, **options: Unpack[TimelineOptions]) -> bytes:
        return _csv(self.series.timeline(target, **_PRIVATE | options))

    def effects_csv(
        self, target: Targets, changes: bool = False, **options: Unpack[TimelineOptions]
    ) -> bytes:
        """`event_effects` or, with `changes`, `change_points`."""
        table = self.events.change_points if changes else self.events.event_effects
        return _csv(table(target, **_PRIVATE | options))

    def export_timeline(self, target: Targets, out: PathLike, **options: Unpack[TimelineOptions]) -> Path:
        return write_file(out, ".csv", lambda: self.timeline_csv(target, **options))

    def export_effects(
        self, target: Targets, out: PathLike, changes: bool = False, **options: Unpack[TimelineOptions]
    ) -> Path:
        return write_file(out, ".csv", lambda: self.effects_csv(target, changes, **options))

    def report(self, target: Targets, out: PathLike, **options: Unpack[TimelineOptions]) -> Path:
        """Write `report_html` to a file."""
        return write_file(out, ".html", lambda: self.report_html(target, **options).encode())

    def report_html(self, target: Targets, **options: Unpack[TimelineOptions]) -> str:
        """One self-contained page: figures, events, model quality, counts and methods. No author, no post."""
        from stance_core.charts.report import Section, render
        from stance_core.opinion import wording

        options = _PRIVATE | options
        chosen, names = checked(options), [about.name for about in self.opinions.named(target)]
        bases = {name: self.series.timeline_basis(name, **options) for name in names}
        cards = {name: self.models.model_card(name) for name in names}
        about = {name: f"{name}: " * (len(names) > 1) for name in names}
        charts = [self.timeline_chart(target, measure, **options) for measure in ("net", "score")]
        effects, changes = (
            self.events.event_effects(target, **options),
            self.events.change_points(target, **options),
        )
        corrected = all(basis.method != "counted" for basis in bases.values())
        methods = [
            wording.methods(name, bases[name], cards[name], chosen, self.data.time_zone()) for name in names
        ]
        sections = [
            Section("Net opinion", [charts[0], *(about[name] + bases[name].summary for name in names)]),
            Section("Score", ["The plain sum: +1 in favor, −1 against, 0 for none.", charts[1]]),
            Section(
                "Before and after each event",
                _events(effects, wording.effects_caption(chosen, corrected)),
            ),
            Section(
                "Change points", [wording.readable_effects(changes) if len(changes) else "None was found."]
            ),
            *(_quality(f"{about[name]}Model quality", cards[name], bases[name]) for name in names),
            Section(
                "Data", [pd.DataFrame([{"Target": name} | basis.counts for name, basis in bases.items()])]
            ),
            Section("Methods", [*methods, wording.event_methods(chosen)]),
        ]
        notices = [f"{SYNTHETIC} {INVENTED}"] * self.data.is_synthetic()
        notices += [about[name] + caution for name in names for caution in bases[name].cautions]
        byline = f"Stance Monitor, {dt.date.today()}. {chosen.scope}"
        return render(
            f"Opinion on {', '.join(names)}", byline, notices, sections, self.timeline_csv(target, **options)
        )


def _events(effects: pd.DataFrame, caption: str) -> list[Any]:
    from stance_core.opinion.wording import events_summary, readable_effects

    if effects.empty:
        return ["There are no events in these dates."]
    tested = effects.dropna(subset="change")
    parts = [events_summary(effects), *([caption, readable_effects(tested)] if len(tested) else [])]
    untested = readable_effects(effects[~effects["event"].isin(tested["event"])]).drop_duplicates("Event")
    listed = "; ".join(untested["Event"] + " (" + untested["Date"] + ")")
    return [*parts, f"Too little data: {listed}."] if listed else parts


def _quality(heading: str, card: ModelCard | None, basis: "Basis") -> "Section":
    from stance_core.charts.confusion import confusion_chart
    from stance_core.charts.report import Section
    from stance_core.opinion.wording import UNREPRESENTATIVE

    if not (card and card["quality"]):
        return Section(heading, ["Not measured." if card else "No model was used."])
    quality = card["quality"]
    summary = f"The “{card['recipe']}” recipe, cross-validated: {scores(quality)}."
    summary += f" {UNREPRESENTATIVE}" * bool(basis.labels_needed)
    summary += f" {outdated(card)}" * card["stale"]
    per_class = pd.DataFrame.from_dict(quality["per_class"], orient="index").reset_index(names="class")
    per_class = per_class.astype(object).map(lambda cell: f"{cell:.2f}" if isinstance(cell, float) else cell)
    matrix = confusion_chart(quality["confusion"], quality["classes"]).update_layout(width=420)
    return Section(heading, [summary, per_class, matrix])


def _csv(table: pd.DataFrame) -> bytes:
    """The mark that tells Excel of UTF-8 spoils the first name for some readers, and ASCII needs none."""
    marked = safe_csv(table)
    unmarked = marked.removeprefix(codecs.BOM_UTF8)
    return unmarked if unmarked.isascii() else marked
