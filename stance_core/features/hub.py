"""Finding a pretrained model's files: a folder of the user's, or a download from the model hub."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from stance_core import progress
from stance_core.errors import EncoderError


@dataclass(frozen=True)
class Checkpoint:
    """A hub name or folder, pinned to the revision that features were computed with."""

    name: str
    revision: str

    def folder(self) -> Path:
        local = Path(self.name)
        if not local.is_dir():
            return _snapshot(self.name, self.revision)
        if locate(self.name) != self:
            raise EncoderError(f"The model in {local} has changed since training. Train again.")
        return local


def locate(name: str) -> Checkpoint:
    local = Path(name).expanduser()
    if not local.is_dir():
        return Checkpoint(name, _snapshot(name, None).name)
    if not _has_weights(local):
        raise EncoderError(f"{local} holds no model: expected config.json and a .safetensors file.")
    stamps = [(file.name, file.stat().st_mtime_ns) for file in sorted(local.glob("*.safetensors"))]
    return Checkpoint(str(local.resolve()), hashlib.sha256(repr(stamps).encode()).hexdigest()[:16])


@cache
def _snapshot(name: str, revision: str | None) -> Path:
    """A copy on disk is used without asking the hub. Only safetensors weights are fetched: no pickle."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    def fetch(local_only: bool) -> Path:
        patterns = ["*.json", "*.txt", "*.model", "model*.safetensors"]
        with disable_progress_bars():
            return Path(
                snapshot_download(
                    name,
                    revision=revision,
                    allow_patterns=patterns,
                    ignore_patterns=["*/*"],
                    local_files_only=local_only,
                )
            )

    with suppress(OSError, ValueError):
        if _has_weights(folder := fetch(local_only=True)):
            return folder
    progress.report(f"Downloading {name} (once)")
    try:
        folder = fetch(local_only=False)
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        raise EncoderError(
            f'Cannot download the model "{name}": huggingface.co is out of reach, or has no such model '
            f"({type(error).__name__}). The `lexical` recipe needs no download; or name a local model folder."
        ) from error
    if not _has_weights(folder):
        raise EncoderError(f'"{name}" has no safetensors weights, the only kind that is safe to load.')
    return folder


def _has_weights(folder: Path) -> bool:
    return (folder / "config.json").exists() and any(folder.glob("*.safetensors"))
