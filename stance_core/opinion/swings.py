"""Whether a change stands out from a series' ordinary swings, taken to be an AR(1) process of daily net.

The process's variance and autocorrelation are estimated from the weeks around the change, and integrated out.
"""

import numpy as np
from scipy.special import ndtr, softmax

from stance_core.opinion.dates import Stretch
from stance_core.opinion.estimate import Series

_NEIGHBOURHOOD = 21  # days, beyond the windows, from which the process is estimated
# The grid of its standard deviations and lag-one correlations, and the prior of the correlations.
_SDS = np.array([0, 0.015, 0.03, 0.05, 0.08, 0.12, 0.18, 0.27, 0.4])
_CORRELATIONS, _CORRELATION_PRIOR = np.array([0, 0.5, 0.75, 0.9]), np.array([0.45, 0.25, 0.15, 0.15])


def daily_noise(series: Series) -> np.ndarray:
    """The variance of each day's net, and no less than is usual for its number of posts."""
    daily = series.daily()
    return np.maximum(daily.noise, np.median(daily.noise * daily.voices) / daily.voices) + 1e-6


def swing_p_value(series: Series, before: Stretch, after: Stretch, change: float, error: float) -> float:
    """The chance that ordinary swings, and an `error` of measurement, make so large a change either way."""
    near = Stretch(before.first - _NEIGHBOURHOOD, after.last + _NEIGHBOURHOOD).holds(series.days)
    day, daily = series.days[near], series.daily()
    correlation = _CORRELATIONS[:, None, None] ** np.abs(day[:, None] - day)
    posterior = _ar1_posterior(correlation, daily.net[near], daily_noise(series)[near], day < after.first)
    earlier, later = (daily.voices[near] * side.holds(day) for side in (before, after))
    contrast = later / later.sum() - earlier / earlier.sum()
    spread = np.sqrt(error**2 + np.outer(correlation @ contrast @ contrast, _SDS**2) + 1e-12)
    return float((2 * ndtr(-abs(change) / spread) * posterior).sum())


def _ar1_posterior(
    correlation: np.ndarray, net: np.ndarray, noise: np.ndarray, is_before: np.ndarray
) -> np.ndarray:
    """Correlations by standard deviations, from the restricted likelihood with a level on each side."""
    scale = 1 / np.sqrt(noise)
    # Scaled by the noise, one eigendecomposition serves every standard deviation.
    eigenvalues, axes = np.linalg.eigh(correlation * np.outer(scale, scale))
    columns = axes.transpose(0, 2, 1) @ (np.column_stack([is_before, ~is_before, net]) * scale[:, None])
    variances = 1 + _SDS[:, None] ** 2 * eigenvalues[:, None]
    products = np.einsum("cdi,cdj,csd->csij", columns, columns, 1 / variances)
    levels = np.linalg.slogdet(products[..., :2, :2])[1]
    misfit = np.exp(np.linalg.slogdet(products)[1] - levels)
    return softmax(np.log(_CORRELATION_PRIOR)[:, None] - (np.log(variances).sum(2) + levels + misfit) / 2)
