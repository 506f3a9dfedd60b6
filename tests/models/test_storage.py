import json
import pkgutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stance_core.errors import WorkspaceError
from stance_core.features.source import Features
from stance_core.models import storage
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Task
from stance_core.store.migrations.format1_models import convert
from tests.support import camps

FORMAT_1 = Path(__file__).parents[1] / "store" / "format1.zip"
DAMAGE = {
    "zeroed": lambda data: bytes(len(data)),
    "truncated": lambda data: data[: len(data) // 2],
    "empty": lambda data: b"",
}


def zero_the_values(data):
    """The safetensors header stays whole, so the file still loads."""
    header = 8 + int.from_bytes(data[:8], "little")
    return data[:header] + bytes(len(data) - header)


@pytest.fixture
def saved(tmp_path):
    task = Task("tolls", ("favor", "against"), camps.posts(20))
    storage.save(train(get_recipe("lexical"), task, Features(tmp_path)).model, tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(FORMAT_1) as backup:
        backup.extractall(tmp_path, [name for name in backup.namelist() if name.startswith("models/")])
    (folder,) = (tmp_path / "models").iterdir()
    return folder


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *((name, damage) for name in ("manifest.json", "arrays.safetensors") for damage in DAMAGE.values()),
        ("arrays.safetensors", zero_the_values),
        ("manifest.json", lambda data: data.replace(b"favor", b"none")),
    ],
)
def test_a_damaged_file_is_refused(saved, name, damage):
    assert storage.is_intact(saved)
    (saved / name).write_bytes(damage((saved / name).read_bytes()))
    assert not storage.is_intact(saved)
    with pytest.raises(WorkspaceError, match="is damaged"):
        storage.load(saved)


def test_a_model_file_names_no_module_and_every_tag_leads_to_its_class(saved):
    assert "stance_core" not in (saved / "manifest.json").read_text()
    for place in storage.TYPES.values():
        kind = pkgutil.resolve_name(place)
        assert f"{kind.__module__}:{kind.__name__}" == place


@pytest.mark.parametrize("tag", ["pathlib:Path", "Path", "Features"])
def test_a_model_file_cannot_name_other_code(saved, tag):
    structure = {"type": tag, "fields": {}}
    checksum = storage._checksum(structure, (saved / "arrays.safetensors").read_bytes())
    (saved / "manifest.json").write_text(json.dumps({"sha256": checksum, "model": structure}))
    with pytest.raises(WorkspaceError, match="unknown part"):
        storage.load(saved)


def test_a_format_1_model_predicts_as_before_and_keeps_its_files(old, tmp_path):
    before = {file: file.read_bytes() for file in old.iterdir()}
    convert(old)
    convert(old)
    post = pd.DataFrame({"text": ["the plan is great"], "author": ["tolls-author1"]})
    prediction = storage.load(old).predict(post, Features(tmp_path))
    np.testing.assert_allclose(prediction.probabilities[0, 0], 0.5714, atol=1e-3)
    assert before == {file: file.read_bytes() for file in before}


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *((name, damage) for name in ("model.json", "arrays.safetensors") for damage in DAMAGE.values()),
        ("arrays.safetensors", zero_the_values),
    ],
)
def test_a_damaged_format_1_model_stays_damaged(old, name, damage):
    (old / name).write_bytes(damage((old / name).read_bytes()))
    convert(old)
    assert not storage.is_intact(old)
