"""A model on disk: its structure in JSON, its arrays in safetensors, and a checksum of both. No pickle."""

import hashlib
import inspect
import json
import os
import pkgutil
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy

from stance_core.errors import WorkspaceError
from stance_core.models.model import Model
from stance_core.models.recipes import RECIPES, get_recipe

_MANIFEST, _ARRAYS = "manifest.json", "arrays.safetensors"

# Tags and field names are part of the workspace format. A class may move or be renamed: edit its line here.
# An unlisted dataclass in a recipe's own module is stored under its class name.
TYPES = {
    "model": "stance_core.models.model:Model",
    "fusion": "stance_core.models.fusion:Fusion",
    "linear": "stance_core.models.ridge:Linear",
    "checkpoint": "stance_core.features.hub:Checkpoint",
    "input-embeddings": "stance_core.features.word_vectors:InputEmbeddings",
    "glove": "stance_core.features.word_vectors:Glove",
    "text": "stance_core.models.text:TextChannel",
    "accounts": "stance_core.models.network:AccountChannel",
    "lookup": "stance_core.models.machine:Lookup",
    "machine": "stance_core.models.machine:MachineChannel",
    "student": "stance_core.models.machine:StudentChannel",
    "by-language": "stance_core.models.recipes.auto:ByLanguage",
    "cascade": "stance_core.models.recipes.fast:Cascade",
    "dense": "stance_core.models.neural.dense:DenseChannel",
    "crossnet": "stance_core.models.neural.crossnet:CrossNetChannel",
    "fine-tuned": "stance_core.models.neural.fine_tuned:FineTuned",
    "tga-net": "stance_core.models.neural.tga_net:TgaNetChannel",
    "constant": "stance_core.models.recipes.trivial:Constant",
    "random": "stance_core.models.recipes.trivial:RandomChannel",
}
_TAGS = {place: tag for tag, place in TYPES.items()}


def save(model: Model, folder: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def pack(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[str(len(arrays))] = np.asarray(value, order="C")
            return {"array": str(len(arrays) - 1)}
        if isinstance(value, pd.Index):
            return {"index": value.tolist()}
        if is_dataclass(value):
            tag = _TAGS.get(f"{type(value).__module__}:{type(value).__name__}", type(value).__name__)
            return {"type": tag, "fields": {f.name: pack(getattr(value, f.name)) for f in fields(value)}}
        if isinstance(value, dict):
            return {"dict": {key: pack(item) for key, item in value.items()}}
        return [pack(item) for item in value] if isinstance(value, tuple | list) else value

    structure, data = pack(model), safetensors.numpy.save(arrays)
    manifest = json.dumps({"sha256": _checksum(structure, data), "model": structure})
    folder.mkdir(parents=True)
    for name, content in ((_ARRAYS, data), (_MANIFEST, manifest.encode())):
        with (folder / name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


def load(folder: Path) -> Model:
    def unpack(value: Any) -> Any:
        match value:
            case {"array": name}:
                return arrays[name]
            case {"index": items}:
                return pd.Index(items, dtype="str")
            case {"type": tag, "fields": items}:
                return _type_of(tag)(**{name: unpack(item) for name, item in items.items()})
            case {"dict": items}:
                return {key: unpack(item) for key, item in items.items()}
        return tuple(map(unpack, value)) if isinstance(value, list) else value

    if not (stored := _read_verified(folder)):
        raise WorkspaceError(f"The model in {folder} is damaged: a file is missing or altered. Train again.")
    arrays = safetensors.numpy.load(stored[1])
    return unpack(stored[0])


def is_intact(folder: Path) -> bool:
    """Whether both files are as they were saved."""
    return _read_verified(folder) is not None


def _type_of(tag: str) -> Any:
    if tag in TYPES:
        return pkgutil.resolve_name(TYPES[tag])
    for name in RECIPES:
        if is_dataclass(kind := getattr(inspect.getmodule(get_recipe(name)), tag, None)):
            return kind
    raise WorkspaceError(f'The model has an unknown part, "{tag}". Train again.')


def _read_verified(folder: Path) -> tuple[object, bytes] | None:
    try:
        manifest, data = json.loads((folder / _MANIFEST).read_bytes()), (folder / _ARRAYS).read_bytes()
        return (manifest["model"], data) if manifest["sha256"] == _checksum(manifest["model"], data) else None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _checksum(structure: object, data: bytes) -> str:
    return hashlib.sha256(json.dumps(structure).encode() + data).hexdigest()
