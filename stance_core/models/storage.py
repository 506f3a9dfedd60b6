"""A model on disk: its structure in JSON, its arrays in safetensors. No pickle."""

import importlib
import json
import os
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors import SafetensorError
from safetensors.numpy import load_file
from safetensors.numpy import save as as_safetensors

from stance_core.errors import WorkspaceError
from stance_core.models.model import Model

_STRUCTURE, _ARRAYS = "model.json", "arrays.safetensors"


def save(model: Model, folder: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def pack(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[str(len(arrays))] = np.asarray(value, order="C")
            return {"array": str(len(arrays) - 1)}
        if isinstance(value, pd.Index):
            return {"index": value.tolist()}
        if is_dataclass(value):
            kind = f"{type(value).__module__}:{type(value).__name__}"
            return {"class": kind, "fields": {f.name: pack(getattr(value, f.name)) for f in fields(value)}}
        if isinstance(value, dict):
            return {"dict": {key: pack(item) for key, item in value.items()}}
        return [pack(item) for item in value] if isinstance(value, tuple | list) else value

    folder.mkdir(parents=True)
    for name, content in ((_STRUCTURE, json.dumps(pack(model)).encode()), (_ARRAYS, as_safetensors(arrays))):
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
            case {"class": kind, "fields": items}:
                return _own_dataclass(kind)(**{name: unpack(item) for name, item in items.items()})
            case {"dict": items}:
                return {key: unpack(item) for key, item in items.items()}
        return tuple(map(unpack, value)) if isinstance(value, list) else value

    try:
        arrays = load_file(folder / _ARRAYS)
        return unpack(json.loads((folder / _STRUCTURE).read_bytes()))
    except (OSError, ValueError, SafetensorError) as error:
        raise WorkspaceError(f"Cannot read the model in {folder}: {error}. Train again.") from error


def _own_dataclass(kind: str) -> Any:
    """A model file can name this package's model and feature dataclasses, and nothing else."""
    module, name = kind.split(":")
    if module.startswith(("stance_core.models.", "stance_core.features.")):
        found = getattr(importlib.import_module(module), name, None)
        if is_dataclass(found) and found.__module__ == module:
            return found
    raise ValueError(f"it names {kind}, which is no part of a model")
