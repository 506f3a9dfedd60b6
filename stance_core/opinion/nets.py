"""The net opinion of sets of posts, and of contrasts between them, with their 90% intervals."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from stance_core.opinion.totals import Totals, fold

Z_90 = 1.6449
_ATTENUATION = 2.0  # an uncorrected difference may be this many times too small


@dataclass(frozen=True)
class Contrasts:
    """Weighted sums of nets. Their error covers the collected posts, and also who happened to post."""

    value: np.ndarray
    error: np.ndarray
    unmeasured: np.ndarray
    """From 0 to 1: how far each rests on predictions that no label corrects."""
    largest: np.ndarray
    """The size that each cannot exceed, since a net lies between -1 and 1."""

    @property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        stretched = self.value * (1 + (_ATTENUATION - 1) * self.unmeasured)
        margin = Z_90 * self.error
        low, high = np.minimum(self.value, stretched) - margin, np.maximum(self.value, stretched) + margin
        return np.maximum(low, -self.largest), np.minimum(high, self.largest)

    @property
    def p_value(self) -> np.ndarray:
        return 2 * ndtr(-np.abs(self.value) / self.error.clip(1e-9))


@dataclass(frozen=True)
class Nets:
    """Each array has a row per set of posts. An empty set's estimates are NaN."""

    parts: list[tuple[sparse.csr_array, Totals]]
    """A set's totals are the sum, over these, of the matrix times the totals."""
    counts: np.ndarray
    """The posts in favor, against and neither, by their label or else their prediction."""
    corrected: bool

    def __len__(self) -> int:
        return len(self.counts)

    def pooled(self, pooling: sparse.csr_array) -> "Nets":
        """Each set's estimates become those of all the sets marked in its row of `pooling`."""
        return replace(self, parts=[(pooling @ mixing, totals) for mixing, totals in self.parts])

    @cached_property
    def posts(self) -> np.ndarray:
        return self.counts.sum(1)

    @cached_property
    def voices(self) -> np.ndarray:
        return sum(mixing @ totals.weight for mixing, totals in self.parts)  # type: ignore[return-value]

    @cached_property
    def shares(self) -> np.ndarray:
        """Of favor, against and none."""
        shares = np.where(self.voices[:, None] > 0, self._mean("shares"), np.nan)
        return np.column_stack([shares, 1 - shares.sum(1)]).clip(0, 1)

    @cached_property
    def net(self) -> np.ndarray:
        return self.shares[:, 0] - self.shares[:, 1]

    def net_interval(self) -> tuple[np.ndarray, np.ndarray]:
        """For the collected posts. NaN where it rests on uncorrected predictions."""
        variance = _squares(self.shared_errors) + _squares(self.post_errors)
        low, high = self._interval((1 + self.net) / 2, variance / 4)
        return 2 * low - 1, 2 * high - 1

    def share_interval(self, stance: int) -> tuple[np.ndarray, np.ndarray]:
        """Errors other than the calibration's are those of net, scaled by the posts' own variances."""
        favor, against = self._calibration_errors
        own = self._mean("variances").clip(0)
        local = (
            (_squares(self._local_errors) + _squares(self.post_errors))
            * own[:, stance]
            / own[:, 3].clip(1e-12)
        )
        return self._interval(
            self.shares[:, stance], _squares((favor, against, favor + against)[stance]) + local
        )

    def contrast(self, weights: np.ndarray | sparse.csr_array) -> Contrasts:
        """A row of `weights` per contrast. Its variance is the larger of those of its two estimands."""
        sampling = _squares(weights @ self.sampling_errors) + weights**2 @ self.small_sample_variance
        variance = _squares(weights @ self.shared_errors) + np.maximum(
            _squares(weights @ self.post_errors), sampling
        )
        # A prediction at face value counts with a variance of 1, and a label with 0.
        largest = abs(weights).sum(1)
        doubt = abs(weights) @ self._mean("variances")[:, 3] / largest.clip(1e-12) * (not self.corrected)
        return Contrasts(weights @ np.nan_to_num(self.net), np.sqrt(variance), doubt, largest)

    def differences(self) -> Contrasts:
        """Of a second half of the sets from a first."""
        identity = sparse.eye_array(len(self) // 2)
        return self.contrast(sparse.hstack([-identity, identity], format="csr"))

    @cached_property
    def noise(self) -> np.ndarray:
        """The part of each net's variance that is its own, as `contrast` counts it."""
        sampling = _squares(self.sampling_errors) + self.small_sample_variance
        return _squares(self._local_errors) + np.maximum(_squares(self.post_errors), sampling)

    # The next three have a column per independent standard normal error.

    @cached_property
    def shared_errors(self) -> np.ndarray:
        favor, against = self._calibration_errors
        return np.hstack([favor - against, self._local_errors])

    @cached_property
    def post_errors(self) -> np.ndarray:
        return self._mean("post_errors")

    @cached_property
    def sampling_errors(self) -> np.ndarray:
        """The jackknife: how far net moves if a bucket of authors, or of repeated texts, is left out."""
        weight, net = self._cluster_weight, np.nan_to_num(self.net).astype(np.float32)
        return fold((self._mean("cluster_value") - net[:, None] * weight) / (1 - weight).clip(0.02))

    @cached_property
    def small_sample_variance(self) -> np.ndarray:
        """That of one more cluster with the opposite view: a few that agree show no spread of their own."""
        return np.square(_squares(self._cluster_weight).clip(max=1))

    @cached_property
    def _calibration_errors(self) -> tuple[np.ndarray, np.ndarray]:
        return self._mean("favor_errors"), self._mean("against_errors")

    @cached_property
    def _local_errors(self) -> np.ndarray:
        return self._mean("local_errors")

    @cached_property
    def _cluster_weight(self) -> np.ndarray:
        return self._mean("cluster_weight")

    def _mean(self, name: str) -> np.ndarray:
        total = sum(mixing @ getattr(totals, name) for mixing, totals in self.parts)
        assert isinstance(total, np.ndarray)
        return total / self.voices.clip(1e-9).astype(total.dtype)[:, None]

    def _interval(self, share: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """At each end the wider of the normal interval and Wilson's, which is skewed away from 0 and 1."""
        if not self.corrected:
            variance = np.where(self._mean("variances")[:, 3] > 1e-9, np.nan, 0)
        spread = (share * (1 - share)).clip(1e-3)
        ratio = Z_90**2 * variance / spread
        centre = (share + ratio / 2) / (1 + ratio)
        margin, normal = np.sqrt(ratio * spread + ratio**2 / 4) / (1 + ratio), Z_90 * np.sqrt(variance)
        low, high = np.minimum(centre - margin, share - normal), np.maximum(centre + margin, share + normal)
        return low.clip(0), high.clip(max=1)


def _squares(errors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", errors, errors).astype(float)
