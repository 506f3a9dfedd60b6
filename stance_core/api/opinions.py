"""From the store to the opinions that the timeline's verbs share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from stance_core.api.arguments import Targets, TimelineOptions, several
from stance_core.api.network import NetworkService
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, NotReadyError, check_options
from stance_core.opinion.groups import MISSING, OTHERS, number_groups
from stance_core.opinion.options import BY_COMMUNITY, BY_FILE, Options
from stance_core.opinion.posts import Posts
from stance_core.store import contents, extras, timeline
from stance_core.store.database import Store
from stance_core.store.pseudonyms import pseudonyms
from stance_core.vocabulary import Target

if TYPE_CHECKING:
    from stance_core.opinion.estimate import Opinion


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
        values = pd.concat([self._values(self._chosen_posts(t, chosen), chosen) for t in self.named(target)])
        return values.value_counts().index[:200].tolist()

    def as_table(self, rows: pd.DataFrame, target: Targets, options: Options) -> pd.DataFrame:
        """With `series` only if there are several, and with `scored_share` if some posts are not scored."""
        opinions = self.opinions(target, options)
        shares = {name: opinion.scored_share for opinion in opinions for name in opinion.groups}
        if min(shares.values()) < 1:
            rows = rows.assign(scored_share=rows["series"].map(shares))
        return rows if options.split or len(several(target)) > 1 else rows.drop(columns="series")

    def opinions(self, target: Targets, options: Options) -> list["Opinion"]:
        """Each has a stance for some post. If there are several, their groups bear the target's name."""
        opinions = {about.name: self.opinion(about, options) for about in self.named(target)}
        for name, opinion in opinions.items():
            if not len(opinion.posts):
                where = " in these files" if options.files else ""
                raise NotReadyError(
                    f'"{name}" has no post with a date{where}. Import posts with a date column.'
                )
            if not opinion.scored_share:
                raise NotReadyError(
                    f'No dated post of "{name}" has a label or a prediction yet. Train a model for it.',
                    "Run `stance train`, then `stance predict`.",
                )
            if options.split and not options.real_authors:
                opinions[name] = self._pseudonymised(opinion, options)
        if len(opinions) == 1:
            return list(opinions.values())
        return [
            replace(opinion, groups=tuple(f"{name}: {group}" if group else name for group in opinion.groups))
            for name, opinion in opinions.items()
        ]

    def opinion(self, target: Target, options: Options) -> "Opinion":
        from stance_core.opinion.estimate import Opinion

        def form() -> Opinion:
            posts = self._chosen_posts(target, options)
            if not (options.split and len(posts)):
                return Opinion.of(posts)
            group, names = number_groups(self._values(posts, options), options.groups)
            return Opinion.of(replace(posts, group=group), names)

        return self.store.cached_large((Opinion, target, options.files, options.split, options.groups), form)

    def _pseudonymised(self, opinion: "Opinion", options: Options) -> "Opinion":
        """A group's name is hidden if it is an author's, or a column's value that only one author has."""
        hidden = self.store.fetch(timeline.authors_among, opinion.groups)
        if options.split not in (BY_FILE, BY_COMMUNITY):
            authors = pd.Series(opinion.posts.author).groupby(opinion.posts.group).agg(["min", "max"])
            hidden |= {opinion.groups[group] for group in authors.query("min == max").index} - {
                MISSING,
                OTHERS,
            }
        masks = dict(zip(hidden, pseudonyms(self.store, hidden), strict=True))
        return replace(opinion, groups=tuple(masks.get(name, name) for name in opinion.groups))

    def _chosen_posts(self, target: Target, options: Options) -> Posts:
        posts = self.dated_posts(target)
        return (
            posts[pd.Index(posts.key).isin(self._by_file(options.files)["key"])] if options.files else posts
        )

    def _values(self, posts: Posts, options: Options) -> pd.Series:
        """What each post is split by."""
        values = self.store.cached_large(
            ("split", options.split, options.files), lambda: self._split(options).set_index("key")["value"]
        )
        return values.reindex(posts.key).fillna(MISSING)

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
