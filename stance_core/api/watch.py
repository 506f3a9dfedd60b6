"""Keeping a study current as files arrive in a folder."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from stance_core.api.arguments import PathLike, ReadOptions
from stance_core.api.imports import ImportService
from stance_core.api.models import ModelService
from stance_core.api.predictions import PredictionService
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, explain
from stance_core.store.connection import set_setting
from stance_core.store.database import Store
from stance_core.wording import counted

_UNFINISHED = (".part", ".partial", ".tmp", ".crdownload", ".download", ".swp", "~")


@dataclass(frozen=True)
class WatchService:
    store: Store
    targets: TargetService
    imports: ImportService
    models: ModelService
    predictions: PredictionService

    def watch(
        self, folder: PathLike, every: float = 2.0, once: bool = False, **reading: Unpack[ReadOptions]
    ) -> Iterator[str]:
        """Import each file of posts that is or arrives in `folder`, and score only the new posts.

        Yields what happened, line by line. A file is read when it has not changed for `every` seconds, and
        again if it grows. One that cannot be read is reported and passed over. `reading` is as for
        `import_posts`. With `once`, it returns when the folder's present files are done.
        """
        path = Path(folder).expanduser().resolve()
        if not path.is_dir():
            raise InputError(f"{folder} is not a folder.")
        if path.is_relative_to(self.store.folder):
            raise InputError(
                f"{folder} is part of the workspace. Watch the folder in which your files arrive."
            )
        # What was read is remembered, or a restart would bring back imports that were since removed.
        memory = f"watched {path} for {reading.get('target')}"
        done = json.loads(self.store.setting(memory) or "{}")
        refused: dict[str, list[int]] = {}
        yield from self._score_new_posts()
        while True:
            before = _files(path)
            time.sleep(every)
            settled = {name: state for name, state in _files(path).items() if before.get(name) == state}
            for name, state in settled.items():
                if state in (done.get(name), refused.get(name)):
                    continue
                try:
                    reports = self.imports.import_posts(path / name, **reading)
                except (InputError, OSError) as error:
                    refused[name] = state
                    yield f"Not imported. {explain(error)}"
                    continue
                done[name] = state
                with self.store.write() as db:
                    set_setting(db, memory, json.dumps(done))
                yield from map(str, reports)
                yield from self._score_new_posts()
            if once and len(settled) == len(before):
                if refused:
                    raise InputError(f"Could not import {', '.join(refused)}.")
                return

    def _score_new_posts(self) -> Iterator[str]:
        for target in self.targets.targets():
            if self.models.model_card(target.name):
                if scored := self.predictions.predict(target.name):
                    yield f'Scored {counted(scored, "new post")} of "{target.name}".'
            elif (counts := self.targets.counts(target.name))["posts"] > counts["labelled"]:
                yield f'"{target.name}" has no model to score its posts. Train one with `stance train`.'


def _files(folder: Path) -> dict[str, list[int]]:
    """The size and time of each file that is not hidden, empty or a download in progress."""
    found = {}
    for file in sorted(folder.iterdir()):
        if file.name.startswith((".", "~$")) or file.name.lower().endswith(_UNFINISHED):
            continue
        with suppress(FileNotFoundError):  # It may have moved since the listing.
            if file.is_file() and (state := file.stat()).st_size:
                found[file.name] = [state.st_size, state.st_mtime_ns]
    return found
