"""Score on a two-node Ray cluster, killing a worker on the way: `two_nodes.py WORKSPACE TARGET`."""

import json
import sys

import psutil
import ray
from ray.cluster_utils import Cluster

from stance_core import Workspace, progress

killed = []


def workers():
    return [
        p for p in psutil.Process().children(recursive=True) if "MapBatches(Scorer)" in " ".join(p.cmdline())
    ]


def kill_one_worker(stage, done, total):
    if done and not killed:
        alive = workers()
        killed.append({"at": done, "nodes": len({worker.ppid() for worker in alive})})
        alive[0].kill()


cluster = Cluster()
small = {"object_store_memory": 100 * 2**20, "node_ip_address": "127.0.0.1"}
cluster.add_node(num_cpus=1, include_dashboard=False, **small)
cluster.add_node(num_cpus=1, **small)
try:
    with progress.listen(kill_one_worker):
        scored = Workspace(sys.argv[1]).predict(sys.argv[2], engine="ray")
    print(json.dumps({"scored": scored, **killed[0]}))
finally:
    ray.shutdown()
    cluster.shutdown()
