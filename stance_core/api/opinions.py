"""From the store to the opinions that the timeline's verbs share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from stance_core.api.arguments import Targets, TimelineOptions, several
from stance_core.api.network import NetworkService
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, NotReadyError, check_options
from stance_core.opinion.groups import (
    MISSING,
    OTHERS,
    by_size,
    estimated_groups,
    number_groups,
    unknown_group,
)
from stance_core.opinion.options import BY_COMMUNITY, BY_FILE, Options
from stance_core.opinion.posts import Posts
from stance_core.store import contents, extras, timeline
from stance_core.store.database import Store
from stance_core.store.pseudonyms import masked, pseudonyms_of_names
from stance_core.vocabulary import Target

if TYPE_CHECKING:
    from stance_core.opinion.estimate import Opinion, Series


def checked(options: TimelineOptions) -> Options:
    check_options(options, TimelineOptions.__annotations__)
    return Options(**options)  # type: ignore[arg-type]  # It converts lists and dates itself.


@dataclass(frozen=True)
class OpinionService:
    store: Store
    targets: TargetService
    network: NetworkService

    def timeline_files(self, target: Targets) -> list[str]:
        """The imported files that brought the target's posts."""
        ids = tuple(about.id for about in self.named(target))
        return list(self.store.look_up(timeline.files, ids))

    def timeline_splits(self) -> list[str]:
        """What posts can be split by: their file, their author's community, or an imported column."""
        networked = [BY_COMMUNITY] if self.network.relations() else []
        columns = self.store.look_up(extras.columns)
        return list(dict.fromkeys([BY_FILE, *networked, *columns]))

    def timeline_groups(self, target: Targets, **options: Unpack[TimelineOptions]) -> list[str]:
        """The values of `split` that the target's posts have: at most 200, the most common first."""
        chosen = checked(options)
        values = [self._split_values(about, chosen) for about in self.named(target)]
        return by_size(union_categoricals(values))[:200]

    def as_table(self, rows: pd.DataFrame, target: Targets, options: Options) -> pd.DataFrame:
        """With `series` only if there are several, and with `scored_share` if some posts are not scored."""
        shares = {series.name: series.opinion.scored_share for series in self.series(target, options)}
        if min(shares.values(), default=1) < 1:
            rows = rows.assign(scored_share=rows["series"].map(shares))
        return rows.copy() if options.split or len(several(target)) > 1 else rows.drop(columns="series")

    def series(self, target: Targets, options: Options) -> list["Series"]:
        """Those that have posts. With several targets, each bears its target's name."""
        named, every = self.named(target), []
        for about in named:
            for series in self._named_for_readers(self._ready(about, options).series(options)):
                name = ": ".join(filter(None, [about.name if named[1:] else "", series.name]))
                every.append(replace(series, name=name))
        return every

    def of_groups(self, target: str, options: Options) -> list["Series"]:
        """A series for each of `groups`, all of which must exist."""
        about = self.targets.target(target)
        found = {series.name: series for series in self._ready(about, options).series(options)}
        if missing := [name for name in options.groups if name not in found]:
            raise unknown_group(missing[0], self._largest(about, options))
        return self._named_for_readers([found[name] for name in options.groups])

    def together(self, target: str, options: Options) -> "Series":
        """One series of all the chosen groups, or of all posts."""
        opinion = self._ready(self.targets.target(target), options)
        parts = self.of_groups(target, options)
        groups = [opinion.groups[number] for series in parts for number in series.groups]
        return opinion.of_groups(" and ".join(map(str, parts)), groups or opinion.groups, options)

    def opinion(self, target: Target, options: Options) -> "Opinion":
        """Only the labels are read again after labelling."""
        from stance_core.opinion.estimate import Opinion

        names: tuple[str, ...] = ("",)
        if options.split and len(self._chosen_posts(target, options)):
            names = estimated_groups(self._largest(target, options), options.groups)
        view = (target, options.files, options.split, names)

        def split() -> Posts:
            groups = number_groups(self._split_values(target, options), names)
            return self._chosen_posts(target, options).split(groups)

        def estimate() -> Opinion:
            posts = self._chosen_posts(target, options)
            if names[1:]:
                posts = self.store.cached_large((Posts, *view), split)
            return Opinion.of(posts, self.store.look_up(timeline.labels, target), names)

        return self.store.cached_large((Opinion, *view), estimate)

    def _ready(self, target: Target, options: Options) -> "Opinion":
        """An opinion in which some post has a stance."""
        opinion = self.opinion(target, options)
        if not len(opinion.posts):
            where = " in these files" if options.files else ""
            raise NotReadyError(
                f'"{target.name}" has no post with a date{where}. Import posts with a date column.'
            )
        if not opinion.scored_share:
            raise NotReadyError(
                f'No dated post of "{target.name}" has a label or a prediction yet. Train a model for it.',
                "Run `stance train`, then `stance predict`.",
            )
        return opinion

    def _named_for_readers(self, every: list["Series"]) -> list["Series"]:
        """Sentences call a community by its descriptive name."""
        if not (every and every[0].options.split == BY_COMMUNITY):
            return self._masked(every)
        titles = self.network.community_names()
        return [replace(s, title=f"“{titles[s.name]}”") if s.name in titles else s for s in every]

    def _masked(self, every: list["Series"]) -> list["Series"]:
        """Unless `real_authors`, groups that are accounts get pseudonyms, as in exported posts."""
        if not every or every[0].options.real_authors or not (split := every[0].options.split):
            return every
        names = [series.name for series in every if series.name not in (MISSING, OTHERS)]
        if split in self.store.look_up(extras.identifying):
            masks = pseudonyms_of_names(self.store, names)
        else:
            masks = dict(zip(names, masked(self.store, names), strict=True))
        return [replace(series, name=masks.get(series.name, series.name)) for series in every]

    def _chosen_posts(self, target: Target, options: Options) -> Posts:
        def choose() -> Posts:
            posts = self.dated_posts(target)
            return posts.take(np.flatnonzero(posts.index.isin(self._by_file(options.files)["key"])))

        return (
            self.store.cached_large((Posts, target, options.files), choose)
            if options.files
            else self.dated_posts(target)
        )

    def _split_values(self, target: Target, options: Options) -> pd.Categorical:
        """What each of the chosen posts is split by."""

        def align() -> pd.Categorical:
            keys, values = self.store.cached_large(("split", options.split, options.files), read)
            rows = keys.get_indexer(self._chosen_posts(target, options).key)
            return values.take(rows, allow_fill=True, fill_value=MISSING)

        def read() -> tuple[pd.Index, pd.Categorical]:
            table = self._split(options)
            values = pd.Categorical(table["value"].astype("str"))
            return pd.Index(table["key"]), values.set_categories(values.categories.union([MISSING]))

        return self.store.cached_large(("values", target, options.split, options.files), align)

    def _largest(self, target: Target, options: Options) -> list[str]:
        key = (by_size, target, options.files, options.split)
        return self.store.cached(key, lambda: by_size(self._split_values(target, options)))

    def dated_posts(self, target: Target) -> Posts:
        def read() -> Posts:
            return Posts.of(
                timeline.numbers(self.store, target), self.store.setting("time_zone"), len(target.classes)
            )

        return self.store.cached_large((Posts, target), read)

    def _by_file(self, names: Sequence[str]) -> pd.DataFrame:
        known = sorted(set(self.store.fetch(contents.imports).query("kind == 'posts'")["name"]))
        if unknown := set(names) - set(known):
            raise InputError(f'No imported file of posts "{unknown.pop()}". Found: {", ".join(known)}.')
        return self.store.fetch(timeline.by_file, names)

    def _split(self, options: Options) -> pd.DataFrame:
        if options.split == BY_FILE:
            return self._by_file(options.files)
        if options.split == BY_COMMUNITY and not (communities := self.network.communities()).empty:
            with self.store.read() as db:
                return timeline.by_community(db, communities)
        values = self.store.fetch(timeline.by_column, str(options.split))
        if values.empty and options.split == BY_COMMUNITY:
            raise NotReadyError("There are no communities without edges between authors. Import some first.")
        if values.empty:
            raise InputError(
                f'Cannot split by "{options.split}". Choose from: {", ".join(self.timeline_splits())}.'
            )
        return values

    def named(self, target: Targets) -> list[Target]:
        if not target:
            raise InputError("Name at least one target.")
        return [self.targets.target(name) for name in several(target)]
