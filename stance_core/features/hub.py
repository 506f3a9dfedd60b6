"""Finding a pretrained model's files: a folder of the user's, or a download from the model hub."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from stance_core import progress
from stance_core.errors import EncoderError

# The default models are pinned, so that a change on the hub cannot change results.
REVISIONS = {
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0": "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33": "262ae02f29173eec1c250f90804dc7edc677dcff",
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "google-bert/bert-base-cased": "cd5ef92a9fb2f889e972770a36d4ed042daf221e",
}
_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]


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
        return Checkpoint(name, _snapshot(name, REVISIONS.get(name)).name)
    if not _has_weights(local):
        raise EncoderError(f"{local} holds no model: expected config.json and a .safetensors file.")
    stamps = [(file.name, file.stat().st_mtime_ns) for file in sorted(local.glob("*.safetensors"))]
    return Checkpoint(str(local.resolve()), hashlib.sha256(repr(stamps).encode()).hexdigest()[:16])


@cache
def _snapshot(name: str, revision: str | None) -> Path:
    """A copy on disk is used without asking the hub. Only safetensors weights are fetched: no pickle."""
    from huggingface_hub import constants, snapshot_download, utils

    # The client read the variable when it was imported; its native downloader may read it later.
    os.environ["HF_HUB_DISABLE_TELEMETRY"], constants.HF_HUB_DISABLE_TELEMETRY = "1", True
    fetch = partial(snapshot_download, name, revision=revision, allow_patterns=_FILES, ignore_patterns="*/*")
    with suppress(OSError, ValueError):
        if _has_weights(folder := Path(fetch(local_files_only=True))):
            return folder
    progress.report(f"Downloading {name} (once)")
    try:
        with utils.disable_progress_bars():
            folder = Path(fetch())
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        if isinstance(error, OSError) and error.errno:  # Its errors of HTTP have no number.
            raise EncoderError(
                f'Cannot save the model "{name}" in {constants.HF_HUB_CACHE}: {error.strerror}. '
                "Set HF_HOME to a folder that you can write to and that has room."
            ) from error
        raise EncoderError(
            f'Cannot download the model "{name}": huggingface.co is out of reach, or has no such model '
            f"({type(error).__name__}). The `lexical` recipe needs no download; or name a local model folder."
        ) from error
    if not _has_weights(folder):
        raise EncoderError(f'"{name}" has no safetensors weights, the only kind that is safe to load.')
    return folder


def _has_weights(folder: Path) -> bool:
    return (folder / "config.json").exists() and any(folder.glob("*.safetensors"))
