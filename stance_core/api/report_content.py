"""What the report says, section by section."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

import pandas as pd

from stance_core.api.arguments import TimelineOptions
from stance_core.api.charts import usual_smoothing
from stance_core.api.opinions import checked
from stance_core.charts import tables
from stance_core.charts.event_marks import near_posts
from stance_core.charts.opinion import with_periods
from stance_core.charts.report import Note, Part, Report, Section, Subheading
from stance_core.opinion import wording
from stance_core.opinion.basis import Basis
from stance_core.opinion.dates import Stretch
from stance_core.opinion.options import BY_COMMUNITY
from stance_core.opinion.phrases import listed
from stance_core.opinion.results import Finding
from stance_core.results import ModelCard
from stance_core.wording import INVENTED, SYNTHETIC, counted, on_languages, outdated, scores

if TYPE_CHECKING:
    from stance_core.api.report import ReportService

_BRACKETS = "Figures in brackets, where there are any, are 90% intervals."
_COMMUNITIES = "A community is a set of authors who follow, repost or mention the same accounts."
_EVIDENCE = {"level": "chart", "trend": "changes", "change": "changes", "groups": "groups", "advice": "data"}


@dataclass(frozen=True)
class ReportContent:
    services: "ReportService"
    targets: list[str]
    options: TimelineOptions

    def report(self, csv: bytes) -> Report:
        chart = self.services.charts.timeline_chart(self.targets, key=False, **self._unsplit)
        notices = [f"{SYNTHETIC} {INVENTED}"] if self.services.charts.data.is_synthetic() else []
        notices += [self._about(name, text) for name, basis in self._bases.items() for text in basis.cautions]
        findings = {
            name: [(f["text"], _EVIDENCE[f["kind"]]) for f in found] for name, found in self._found.items()
        }
        sections = [
            Section("chart", "Opinion over time", [chart]),
            Section("events", "Events", self._events()),
            Section("groups", "Groups", self._groups()),
            Section("changes", "Trend and changes", self._changes()),
        ]
        appendix = [
            Section("months", "Shares by month", self._months()),
            Section("score", "Plain count", self._score()),
            Section("data", "Data and model", self._data()),
            Section("methods", "Methods", self._methods()),
        ]
        title = f"Opinion on {listed(self.targets)}"
        return Report(title, self._byline(), notices, findings, sections, appendix, csv)

    @cached_property
    def _unsplit(self) -> TimelineOptions:
        return self.options | {"split": None, "groups": ()}

    @cached_property
    def _bases(self) -> dict[str, Basis]:
        return {name: self.services.series.timeline_basis(name, **self._unsplit) for name in self.targets}

    @cached_property
    def _cards(self) -> dict[str, ModelCard | None]:
        return {name: self.services.models.model_card(name) for name in self.targets}

    @cached_property
    def _found(self) -> dict[str, list[Finding]]:
        return {name: self.services.findings.findings(name, **self.options) for name in self.targets}

    @cached_property
    def _days(self) -> tuple[dt.date, dt.date]:
        days = [day for basis in self._bases.values() for day in (basis.first_day, basis.last_day) if day]
        return min(days), max(days)

    def _about(self, target: str, text: str) -> str:
        return f"{target}: {text}" if len(self.targets) > 1 else text

    def _byline(self) -> str:
        posts = counted(sum(basis.posts for basis in self._bases.values()), "post")
        zone = self.services.charts.data.time_zone()
        files = f" from {listed(list(names))}" if (names := checked(self.options).files) else ""
        return (
            f"{posts}{files}, {Stretch.of(self._days).in_words()}. Time zone: {zone}. "
            f"Prepared on {Stretch.of(dt.date.today()).in_words()}."
        )

    def _events(self) -> list[Part]:
        """The table is the key to the charts' flags."""
        effects = self.services.events.event_effects(self.targets, **self._unsplit)
        if effects.empty:
            return []
        drawn = with_periods(self.services.series.timeline(self.targets, **self._unsplit))
        near = near_posts(effects, drawn["date"].min(), drawn["last_date"].max())
        corrected = all(basis.method != "counted" for basis in self._bases.values())
        caption = wording.effects_caption(checked(self.options), corrected)
        clear = near[near["finding"].str.endswith("after") & (near["note"] != "")].drop_duplicates("event")
        caption += "".join(f" Event {row.event}: {row.note}" for row in clear.itertuples())
        if far := effects["event"].nunique() - near["event"].nunique():
            caption += f" Not listed: {counted(far, 'event')} outside the dates of these posts."
        return [
            wording.events_summary(effects),
            *([tables.events_table(near)] if len(near) else []),
            Note(caption),
        ]

    def _groups(self) -> list[Part]:
        """The chosen split, or else those in which the findings saw a difference."""
        splits = [self.options.get("split"), *(f["split"] for found in self._found.values() for f in found)]
        parts: list[Part] = []
        for split in dict.fromkeys(filter(None, splits)):
            options = self.options | {"split": split}
            whole = self.services.series.timeline(self.targets, **options | {"period": "all", "smooth": 1})
            table = tables.shares_table(self.services.charts.with_names(whole, split))
            days = max(basis.days for basis in self._bases.values())
            if options.get("period", "day") == "day" and split != self.options.get("split"):
                options["smooth"] = usual_smoothing(int(whole["posts"].median()), days)
            chart = self.services.charts.plain_chart(self.targets, "net", options)
            note = Note(f"{_COMMUNITIES} {_BRACKETS}" if split == BY_COMMUNITY else _BRACKETS)
            parts += [Subheading(f"By {split}"), table.rename(columns={"Series": "Group"}), note, chart]
        return parts

    def _changes(self) -> list[Part]:
        parts: list[Part] = [
            tables.trends_table(self.services.comparisons.trend(self.targets, **self._unsplit))
        ]
        points = self.services.events.change_points(self.targets, **self._unsplit)
        parts.append(tables.turning_points_table(points) if len(points) else "No turning point was found.")
        for name, found in self._found.items():
            for change in (finding for finding in found if finding["kind"] == "change"):
                comparison = self.services.comparisons.compare(name, *change["periods"], **self._unsplit)
                day = Stretch.of(str(change["date"])).in_words()
                parts += [Subheading(self._about(name, f"The change around {day}")), comparison["text"]]
        return parts

    def _months(self) -> list[Part]:
        """Each month is cut to the dates of the report."""
        first, last = self._days
        whole = self._unsplit | {"period": "all", "smooth": 1}
        ends = [
            (month.start_time.date(), month.end_time.date())
            for month in pd.period_range(first, last, freq="M")
        ]
        rows = [
            self.services.series.timeline(
                self.targets, **whole | {"start": max(start, first), "end": min(end, last)}
            )
            for start, end in ends
        ]
        months = pd.concat([row for row in rows if len(row)], ignore_index=True).dropna(subset="posts")
        table = tables.shares_table(months)
        table.insert(0, "Dates", list(map(tables.dates, months["date"], months["last_date"])))
        return [table, Note(_BRACKETS)]

    def _score(self) -> list[Part]:
        chart = self.services.charts.plain_chart(self.targets, "score", self._unsplit)
        return [chart, Note("Posts in favor minus posts against. It grows with the number of posts.")]

    def _data(self) -> list[Part]:
        parts: list[Part] = []
        for name, basis in self._bases.items():
            parts += [Subheading(name)] if len(self.targets) > 1 else []
            parts += [pd.DataFrame([basis.counts]), basis.summary, *self._quality(name, basis)]
            card = self._cards[name]
            if card and (languages := " ".join(on_languages(card.get("languages", [])))):
                parts.append(languages)
        return parts

    def _quality(self, target: str, basis: Basis) -> list[Part]:
        card = self._cards[target]
        if not (card and card["quality"]):
            return ["The model's quality was not measured." if card else "No model was used."]
        quality = card["quality"]
        sentences = [
            f"The model (“{card['recipe']}” recipe), cross-validated: {scores(quality)}.",
            wording.UNREPRESENTATIVE if basis.labels_needed else "",
            outdated(card),
        ]
        classes = quality["classes"]
        table = (
            pd.DataFrame(quality["confusion"], classes, classes).map("{:,}".format).add_prefix("Predicted ")
        )
        rates = pd.DataFrame(quality["per_class"]).T[["precision", "recall", "f1"]].map("{:.2f}".format)
        table = table.join(rates.rename(columns=str.title)).fillna("").reset_index(names="Label")
        return [" ".join(filter(None, sentences)), table]

    def _methods(self) -> list[Part]:
        options, zone = checked(self.options), self.services.charts.data.time_zone()
        parts: list[Part] = [
            wording.methods(name, basis, self._cards[name], options, zone)
            for name, basis in self._bases.items()
        ]
        parts.append(wording.event_methods(options))
        if len(self.services.charts.levels.levels()):
            parts.append("Policy levels are from the Oxford COVID-19 Government Response Tracker.")
        return [*parts, Note(f"Computed with Stance Monitor {version('stance-monitor')}.")]
