"""Getting data out: exports and backups."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stance_core.api.arguments import PathLike
from stance_core.api.network import NetworkService
from stance_core.api.targets import TargetService
from stance_core.errors import check_ending
from stance_core.store import exports, folder
from stance_core.store.database import Store
from stance_core.store.scratch import scratch


@dataclass(frozen=True)
class ExportService:
    store: Store
    targets: TargetService
    network: NetworkService

    def export_posts(self, out: PathLike, target: str | None = None, real_authors: bool = False) -> int:
        """Write one row per post and target to a .csv, .jsonl, .parquet or .xlsx file; returns their number.

        Every account is a pseudonym unless `real_authors`, but a post's id or words can still identify it.
        A network too large to analyse at once adds `community` only after `prepare_network`.
        """
        target_id, ready = self._id(target), self.network.network_is_ready()
        communities = self.network.communities() if ready else pd.DataFrame(columns=["author", "community"])
        return exports.export_posts(self.store, target_id, communities, Path(out).expanduser(), real_authors)

    def export_labels(self, out: PathLike, target: str | None = None, real_authors: bool = False) -> int:
        """Write every coder's labels, as `import_labels` reads them; returns their number."""
        return exports.export_labels(self.store, self._id(target), Path(out).expanduser(), real_authors)

    def written(self, name: str, write: Callable[[Path], object]) -> bytes:
        """The content of a file that `write` makes, for a download. No copy stays on disk."""
        with scratch(self.store.folder) as temporary:
            write(temporary / name)
            return (temporary / name).read_bytes()

    def backup(self, out: PathLike) -> Path:
        """Write the workspace to one zip file. It holds the real authors."""
        path = Path(out).expanduser()
        check_ending(path, [".zip"])
        folder.backup(self.store, path)
        return path

    def _id(self, target: str | None) -> int | None:
        return None if target is None else self.targets.target(target).id
