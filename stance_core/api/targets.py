"""Creating, changing and removing targets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import pandas as pd

from stance_core import progress
from stance_core.errors import InputError, check_options
from stance_core.store import contents, imports, models, posts, targets
from stance_core.store.connection import Connection
from stance_core.store.database import Store
from stance_core.vocabulary import Target

_EDITABLE = [field.name for field in fields(Target) if field.name != "id"]
_CHOICE_OF_POSTS = ("keywords", "languages", "takes_unassigned", "takes_imported")


@dataclass(frozen=True)
class TargetService:
    store: Store

    def targets(self) -> list[Target]:
        return list(self.store.look_up(targets.all_targets))

    def target(self, name: str) -> Target:
        return self.store.look_up(targets.get, name)

    def counts(self, target: str) -> contents.Counts:
        """How many `posts` the target has, and how many of them are `labelled` and `scored`."""
        return contents.of_target(self.store, self.target(target).id)

    def add_target(self, name: str, /, **fields: Any) -> Target:
        """Create a target with any of the fields of `Target`.

        Without keywords it takes the posts that were imported under no target.
        """
        fields = _normalized(fields)
        fields.setdefault("takes_unassigned", not fields.get("keywords"))
        if fields.get("languages"):
            self.detect_languages()
        with self.store.write() as db:
            return _update(db, targets.create(db, name), fields)

    def edit_target(self, name: str, /, **changes: Any) -> Target:
        """Change any of the fields of `Target`; `name=` renames it.

        `keywords` lists groups, each a list or a comma-separated string. A post must match every group.
        A target's first keywords narrow it to the posts that match, unless `takes_imported` or
        `takes_unassigned` is given too. Clearing its keywords undoes that.
        """
        changes = _normalized(changes)
        if changes.get("languages"):
            self.detect_languages()
        target = self.target(name)
        scope = self.usual_scope(target, bool(changes.get("keywords", target.keywords)))
        with self.store.write() as db:
            return _update(db, targets.get(db, name), scope | changes if "keywords" in changes else changes)

    def usual_scope(self, target: Target, has_keywords: bool) -> dict[str, bool]:
        """Which other posts a target takes by default, once it has keywords or has none."""
        if has_keywords == bool(target.keywords):
            return {"takes_imported": target.takes_imported, "takes_unassigned": target.takes_unassigned}
        has_own = self.store.look_up(targets.has_own_posts, target)
        if has_keywords:  # With no post of its own yet, a later import under it is meant to count.
            return {"takes_imported": not has_own, "takes_unassigned": False}
        return {"takes_imported": True, "takes_unassigned": target.takes_unassigned or not has_own}

    def choose_languages(self, target: str, codes: str | Sequence[str]) -> Target:
        """Narrow a target to posts in these languages. The first time, every post's language is detected."""
        return self.edit_target(target, languages=codes)

    def remove_target(self, name: str) -> None:
        """Remove a target with its labels, model and predictions. Its posts stay, under no target."""
        with self.store.write() as db:
            target = targets.get(db, name)
            imports.allow_reimport(db, target.id)
            targets.delete(db, target)
        models.sweep(self.store)

    def target_table(self) -> pd.DataFrame:
        """Each target with its number of posts and labels."""
        return self.store.fetch(contents.targets)

    def keyword_matches(self, keywords: Sequence[str | Sequence[str]]) -> tuple[int, list[str]]:
        """How many posts match every group of keywords, and a few of them."""
        return self.store.fetch(targets.matches, _normalized({"keywords": keywords})["keywords"])

    def detect_languages(self) -> None:
        """Find the language of each post whose file did not give it. Language filters need this."""
        from stance_core.features.language import detect

        total = self.store.fetch(posts.count_without_language)
        for done in range(0, total, 20_000):
            progress.report("Detecting languages", done, total)
            batch = self.store.fetch(posts.without_language, 20_000)
            batch["lang"] = pd.array(detect(batch["text"]), "str")
            with self.store.write() as db:
                posts.set_languages(db, batch)
                if done + 20_000 >= total:
                    targets.refresh_posts(db)


def _update(db: Connection, target: Target, changes: Mapping[str, Any]) -> Target:
    changed = replace(target, **changes)
    targets.update(db, changed)
    if any(getattr(changed, name) != getattr(target, name) for name in _CHOICE_OF_POSTS):
        targets.refresh_posts(db)
    return targets.get(db, changed.name)


def _normalized(changes: Mapping[str, Any]) -> dict[str, Any]:
    check_options(changes, _EDITABLE)
    changes = {name: value for name, value in changes.items() if value is not None}
    if "keywords" in changes:
        groups = [changes["keywords"]] if isinstance(changes["keywords"], str) else changes["keywords"]
        changes["keywords"] = tuple(words for group in groups if (words := _items(group)))
        if empty := [
            word for group in changes["keywords"] for word in group if not word.strip(f"*-_ {targets.QUOTES}")
        ]:
            raise InputError(f'The keyword "{empty[0]}" would match every post. Use a word, as in lockdown*.')
    if "languages" in changes:
        changes["languages"] = tuple(code.lower() for code in _items(changes["languages"]))
        if wrong := [code for code in changes["languages"] if not re.fullmatch("[a-z]{2,3}", code)]:
            raise InputError(f'No language "{wrong[0]}". Use codes such as en, es or eu.')
    return changes


def _items(listed: str | Sequence[str]) -> tuple[str, ...]:
    items = re.split("[,;]| OR ", listed) if isinstance(listed, str) else listed
    return tuple(dict.fromkeys(item.strip() for item in items if item.strip()))
