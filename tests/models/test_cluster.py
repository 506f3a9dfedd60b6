import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest

from stance_core import Workspace
from tests.support.studies import demo, written

pytest.importorskip("ray")

# Ray listens on every interface, so it runs in a network namespace that has only loopback.
# Its own process namespace sees to it that no daemon outlives the test.
NAMESPACES = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
SEALED = ["unshare", *NAMESPACES, "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


def test_two_nodes_give_one_machines_predictions_though_a_worker_is_killed(workspace, tmp_path):
    if not shutil.which("unshare") or subprocess.run([*SEALED, "true"], check=False).returncode:
        pytest.skip("needs unshare and ip, to keep the cluster on loopback")
    posts = demo().posts[["author", "text"]].sample(30_000, replace=True, random_state=0)
    workspace.import_posts(
        written(count=200), posts.assign(id=[f"x{n}" for n in range(len(posts))]), target="t"
    )
    workspace.import_edges(demo().edges)
    workspace.train("t", recipe="lexical")
    alone = Workspace(shutil.copytree(workspace.path, tmp_path / "alone"))
    alone.predict("t")

    # Told which provider it is on, the head node does not ask any metadata service.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    with tempfile.TemporaryDirectory() as short:  # Ray's socket paths must be short.
        quiet = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        run = subprocess.run(
            [*SEALED, sys.executable, "-m", "tests.support.two_nodes", workspace.path, "t"],
            env=os.environ | quiet | {"HOME": str(tmp_path), "RAY_TMPDIR": short},
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
            timeout=240,
            check=False,
        )
    assert run.returncode == 0, run.stderr[-3000:]
    outcome = json.loads(re.search(r'{"scored".*?}', run.stdout)[0])  # Ray reports the death there too.
    assert outcome["at"] < outcome["scored"] == 30_000
    assert outcome["nodes"] == 2
    ours, theirs = (w.predictions("t").sort_values("id", ignore_index=True) for w in (workspace, alone))
    pd.testing.assert_frame_equal(ours, theirs, check_like=True)
