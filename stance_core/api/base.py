"""What every area of the API shares: the folder, its store and its settings."""

import os
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from stance_core.jobs.board import Board
from stance_core.locations import default_workspace
from stance_core.memo import Memo
from stance_core.store import contents, targets
from stance_core.store.database import Store, set_setting
from stance_core.vocabulary import Target, find_time_zone

T = TypeVar("T")
PathLike = str | os.PathLike[str]


class Base:
    def __init__(self, path: PathLike | None = None) -> None:
        """Open the workspace in the folder `path`, creating it if need be."""
        self.path = Path(path or default_workspace()).expanduser().resolve()
        self.store = Store(self.path)
        self.jobs = Board(self.path)
        # Everything in here can be deleted and is rebuilt when needed.
        self.cache = self.path / "cache"
        self._memos, self._lasting_memos = Memo(1), Memo(1)

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def targets(self) -> list[Target]:
        return list(self.store.look_up(targets.all_targets))

    def target(self, name: str) -> Target:
        return self.store.look_up(targets.get, name)

    def revision(self) -> str:
        """A token that changes with every write."""
        return self.store.setting("revision")

    def is_synthetic(self) -> bool:
        """Whether the workspace holds the invented demo, which every figure must then say."""
        return self.store.look_up(contents.is_synthetic)

    def has_posts(self, target: str | None = None) -> bool:
        return self.store.look_up(contents.has_posts, None if target is None else self.target(target).id)

    def time_zone(self) -> str:
        """The zone in which days are cut."""
        return self.store.setting("time_zone")

    def set_time_zone(self, name: str) -> None:
        zone = find_time_zone(name)
        with self.store.write() as db:
            set_setting(db, "time_zone", zone)

    def _hold(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result of `compute`, kept in memory until the workspace changes."""
        return self._memos(self.revision(), lambda: Memo(16))(key, compute)

    def _hold_longer(self, key: Hashable, compute: Callable[[], T]) -> T:
        """As `_hold`, for what reads no label or prediction, and so outlasts labelling and scoring."""
        return self._lasting_memos(self.store.look_up(contents.stock), lambda: Memo(32))(key, compute)


def several(given: Sequence[Any] | int) -> tuple[Any, ...]:
    """Each value once. A lone name or number counts as a list of one."""
    return tuple(dict.fromkeys([given] if isinstance(given, str | int) else given))
