import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    from tests.support.crashes import Trial

    return Trial(tmp_path_factory.mktemp("trial"))


@pytest.mark.parametrize("phase", ["import", "label", "train", "predict"])
def test_a_kill_loses_nothing_that_was_acknowledged(trial, phase):
    assert trial.kill_during(phase) == []


@pytest.mark.parametrize("room", [0, 100_000, 1_000_000])
def test_a_full_disk_gives_a_clear_error_and_loses_nothing(trial, room):
    done = len(trial.acknowledged)
    assert trial.fill_the_disk(room) == []
    assert "predict" not in [phase for phase, *_ in trial.acknowledged[done:]]


def test_the_check_notices_a_lost_write(trial):
    trial.acknowledged.append(("label", 999, 0))
    assert trial.faults() == ["an acknowledged label is missing"]
    trial.acknowledged.pop()
