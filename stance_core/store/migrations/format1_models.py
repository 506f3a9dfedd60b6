"""Model folders from format 1, which named Python modules, to format 2: type tags and a checksum.

Both formats are frozen here, so that later changes to `models/storage.py` cannot alter this step.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import safetensors.numpy
from safetensors import SafetensorError

from stance_core.atomic import replacing

_TAGS = {
    "stance_core.models.model:Model": "model",
    "stance_core.models.fusion:Fusion": "fusion",
    "stance_core.models.ridge:Linear": "linear",
    "stance_core.features.hub:Checkpoint": "checkpoint",
    "stance_core.features.word_vectors:InputEmbeddings": "input-embeddings",
    "stance_core.features.word_vectors:Glove": "glove",
    "stance_core.models.text:TextChannel": "text",
    "stance_core.models.network:AccountChannel": "accounts",
    "stance_core.models.recipes.auto:ByLanguage": "by-language",
    "stance_core.models.cascade:Cascade": "cascade",
    "stance_core.models.neural.dense:DenseChannel": "dense",
    "stance_core.models.neural.crossnet:CrossNetChannel": "crossnet",
    "stance_core.models.neural.fine_tuned:FineTuned": "fine-tuned",
    "stance_core.models.neural.tga_net:TgaNetChannel": "tga-net",
    "stance_core.models.recipes.trivial:Constant": "constant",
    "stance_core.models.recipes.trivial:Dice": "random",
}
# Fields that format-1 files may lack. A prior of one number makes every class equally common.
_DEFAULTS: dict[str, dict[str, object]] = {"fusion": {"prior": [1.0]}, "dense": {"topic": ""}}


def convert(folder: Path) -> None:
    """Write `manifest.json` beside the format-1 files, which are left as they are.

    A damaged model gets no manifest, so it reads as damaged and the next training replaces it.
    """
    try:
        data = (folder / "arrays.safetensors").read_bytes()
        arrays = safetensors.numpy.load(data)
        structure = _retagged(json.loads((folder / "model.json").read_bytes()))
    except (FileNotFoundError, SafetensorError, ValueError, KeyError):
        return
    # Format 1 has no checksum, so zeroed arrays can be told only by their values.
    if len(arrays) > 1 and not any(array.any() for array in arrays.values()):
        return
    checksum = hashlib.sha256(json.dumps(structure).encode() + data).hexdigest()
    with replacing(folder / "manifest.json") as draft, draft.open("wb") as file:
        file.write(json.dumps({"sha256": checksum, "model": structure}).encode())
        file.flush()
        os.fsync(file.fileno())


def _retagged(value: Any) -> Any:
    match value:
        case {"class": name, "fields": items}:
            fields = {key: _retagged(item) for key, item in items.items()}
            return {"type": _TAGS[name], "fields": _DEFAULTS.get(_TAGS[name], {}) | fields}
        case {"dict": items}:
            return {"dict": {key: _retagged(item) for key, item in items.items()}}
        case [*items]:
            return [_retagged(item) for item in items]
    return value
