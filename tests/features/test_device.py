import numpy as np
import pytest
import torch

from stance_core.errors import InputError
from stance_core.features import hub, nli
from stance_core.features.device import device, with_cpu_fallback
from stance_core.features.source import Features
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Task
from tests.support import camps
from tests.support.studies import SMALL_ENCODER


@pytest.fixture
def broken_gpu(monkeypatch):
    """torch's `meta` device takes tensors, and fails when a result is read."""
    monkeypatch.setenv("STANCE_DEVICE", "")
    monkeypatch.setenv("STANCE_PRECISION", "fp32")
    real = torch.accelerator.current_accelerator

    def found(check_available=False):
        return torch.device("meta") if check_available else real()

    monkeypatch.setattr(torch.accelerator, "current_accelerator", found)
    assert device().type == "meta"


def test_encoding_falls_back_to_the_processor(broken_gpu, tmp_path, caplog):
    states = nli.read(tmp_path, hub.locate(SMALL_ENCODER), "x", ["masks work"]).states
    assert states.any()
    assert device().type == "cpu"
    assert "The GPU failed" in caplog.text


def test_training_falls_back_to_the_processor(broken_gpu, tmp_path):
    (tmp_path / "glove.txt").write_text("great 1 0\nawful 0 1\n")
    recipe = get_recipe("crossnet", {"epochs": 1, "glove": tmp_path / "glove.txt"})
    posts, features = camps.posts(8), Features(tmp_path)
    model = train(recipe, Task("tolls", ("favor", "against"), posts), features).model
    np.testing.assert_allclose(model.predict(posts, features).probabilities.sum(1), 1, rtol=1e-5)
    assert device().type == "cpu"


def test_the_setting_overrides_a_gpu_and_a_wrong_one_is_named(broken_gpu, monkeypatch):
    monkeypatch.setenv("STANCE_DEVICE", "cpu")
    assert device().type == "cpu"
    monkeypatch.setenv("STANCE_DEVICE", "gpu")
    with pytest.raises(InputError, match="Choose from: cpu"):
        device()


def test_a_failure_on_the_processor_is_not_repeated(monkeypatch):
    monkeypatch.setenv("STANCE_DEVICE", "cpu")
    attempts = []
    with pytest.raises(RuntimeError):
        with_cpu_fallback(lambda: attempts.append(1) or torch.ones(2) @ torch.ones(3))()
    assert attempts == [1]
