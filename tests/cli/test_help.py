import pytest
from typer.testing import CliRunner

from stance_core.cli.common import app
from stance_core.cli.overview import SUMMARIES


def commands(*group):
    listing = CliRunner().invoke(app, [*group, "--help"], terminal_width=78).stdout
    return listing.split("Commands:\n")[1].splitlines()


def test_every_command_has_one_line_in_the_order_of_a_study():
    assert [tuple(line.split(maxsplit=1)) for line in commands()] == list(SUMMARIES.items())


@pytest.mark.parametrize("group", ["import", "target", "export", "remove"])
def test_no_summary_in_a_group_is_cut_off(group):
    lines = commands(group)
    assert lines
    assert all(line.endswith(".") and not line.endswith("...") for line in lines)
