import numpy as np
import pytest
import torch
from torch import nn

from stance_core.errors import InputError
from stance_core.models.neural import training
from stance_core.models.recipes.neural import Schedule


def test_a_batch_in_pieces_takes_the_same_step_as_a_whole_one():
    random = np.random.default_rng(0)
    vectors, truth = random.normal(size=(3000, 4)).astype(np.float32), random.integers(2, size=3000)
    trained = training.fit(
        lambda: nn.Linear(4, 2), {"input": vectors}, truth, Schedule(1, 3000, 0.5, 0, "SGD"), 7
    )

    torch.manual_seed(7)
    plain = nn.Linear(4, 2)
    nn.functional.cross_entropy(plain(torch.tensor(vectors)), torch.tensor(truth)).backward()
    torch.optim.SGD(plain.parameters(), 0.5).step()
    torch.testing.assert_close(trained.state_dict(), plain.state_dict(), atol=1e-5, rtol=0)


@pytest.mark.parametrize(("balanced", "share"), [(False, 0.1), (True, 0.5)])
def test_balancing_lifts_the_rare_class(balanced, share):
    blank, truth = {"input": np.zeros((100, 1))}, (np.arange(100) < 10).astype(int)
    network = training.fit(
        lambda: nn.Linear(1, 2), blank, truth, Schedule(80, 100, 1.0, 0, "SGD", balanced=balanced), 0
    )
    assert training.probabilities(network, blank)[0, 1] == pytest.approx(share, abs=0.01)


def test_divergence_names_the_learning_rate():
    examples = {"input": np.array([[1e20], [1e20]])}
    with pytest.raises(InputError, match="learning rate"):
        training.fit(lambda: nn.Linear(1, 2), examples, np.array([0, 1]), Schedule(5, 2, 1e20, 0, "SGD"), 0)
