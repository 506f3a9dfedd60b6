"""node2vec (Grover and Leskovec 2016) by PecanPy, with its default walks: ten of 80 steps, p = q = 1."""

import importlib.util
import sys
from types import ModuleType
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from stance_core.errors import NotReadyError


def node2vec(ties: sparse.csr_array, dimensions: int) -> tuple[np.ndarray, np.ndarray]:
    """Vectors for the sources and the targets. Walks cross each tie in both directions."""
    both_ways = sparse.block_array([[None, ties], [ties.T, None]], format="csr")
    # With p = q = 1 a step ignores the one before, and these are the modes that PecanPy then recommends.
    pecanpy, weighted = _pecanpy(), np.ptp(both_ways.data) > 0
    walker = (pecanpy.PreCompFirstOrder if weighted else pecanpy.FirstOrderUnweighted)(random_state=0)
    walker.set_node_ids(None, implicit_ids=True, num_nodes=both_ways.shape[0])
    walker.indptr, walker.indices = both_ways.indptr.astype(np.uint32), both_ways.indices.astype(np.uint32)
    walker.data = both_ways.data.astype(np.float32)

    import numba

    # Starting Numba resets the OpenMP thread count that torch shares; leaving this block puts it back.
    with threadpool_limits(1, "openmp"):
        threads = numba.get_num_threads()
        # The walks repeat only on one thread. So does the training, which has one worker by default.
        numba.set_num_threads(1)
        try:
            vectors = walker.embed(dimensions)
        finally:
            numba.set_num_threads(threads)
    return vectors[: ties.shape[0]], vectors[ties.shape[0] :]


class _AnyType:
    def __class_getitem__(cls, _: object) -> type:
        return cls


def _pecanpy() -> Any:
    """PecanPy 2.0.9 takes type aliases from `nptyping`, which fails on NumPy 2. They are never checked."""
    if not importlib.util.find_spec("pecanpy"):
        raise NotReadyError(
            "node2vec needs PecanPy, and PecanPy needs gensim, which has no build for Python 3.14 or later. "
            "Use Python 3.13, or the setting graph=spectral."
        )
    if "pecanpy" in sys.modules or "nptyping" in sys.modules:
        return importlib.import_module("pecanpy.pecanpy")
    stand_in = sys.modules["nptyping"] = ModuleType("nptyping")
    vars(stand_in).update(
        dict.fromkeys(("Bool", "Float32", "NDArray", "Shape", "UInt32", "UInt64"), _AnyType)
    )
    try:
        return importlib.import_module("pecanpy.pecanpy")
    finally:
        del sys.modules["nptyping"]
