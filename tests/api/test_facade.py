import inspect

import pandas as pd
import pytest

from stance_core import StanceError, Workspace


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda study: study.train("t", recipie="lexical"), "recipe"),
        (lambda study: study.timeline("t", peroid="week"), "period"),
        (lambda study: study.report("t", "report.html", smoothing=3), "smooth"),
        (lambda study: study.import_posts(pd.DataFrame({"text": ["a"]}), colums={}), "columns"),
        (lambda study: study.edit_target("t", keyword="a"), "keywords"),
        (lambda study: study.experiment(shot=10), "shots"),
    ],
)
def test_a_mistyped_option_names_the_right_one(workspace, call, meant):
    workspace.add_target("t")
    with pytest.raises(StanceError, match=f'Did you mean "{meant}"'):
        call(workspace)


def test_a_verb_has_its_signature_and_docstring():
    assert list(inspect.signature(Workspace.train).parameters)[:3] == ["self", "target", "sources"]
    assert Workspace.train.__doc__.startswith("Train")


@pytest.mark.parametrize("damage", [lambda data: bytes(len(data)), lambda data: data[:100]])
def test_a_damaged_model_is_refused_and_training_replaces_it(workspace, damage):
    workspace.import_posts(pd.DataFrame({"text": ["yes", "no"], "stance": ["favor", "against"]}), target="t")
    workspace.train("t", recipe="lexical")
    (file,) = workspace.path.glob("models/*/arrays.safetensors")
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(StanceError, match="Train again"):
        workspace.try_post("t", "yes")
    workspace.train("t", recipe="lexical")
    assert workspace.try_post("t", "yes")["predicted"][0] == "favor"
