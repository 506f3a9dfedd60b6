"""Bayesian multinomial regression by Laplace's approximation, and the variances of its random effects."""

import numpy as np
from scipy.special import softmax

# The standard deviation of random effects is learned on this grid of multiples, with a log-normal prior.
_STEPS = np.linspace(-3, 3, 13)
MULTIPLES = np.exp(0.7 * _STEPS)


def chances(log_odds: np.ndarray, classes: int) -> np.ndarray:
    """Of favor and of against, from their log-odds over none (or, with two classes, over anything)."""
    odds = np.exp(log_odds.clip(-40, 40))
    odds /= odds[0] + odds[1] + (classes == 3)
    return odds


def regress(
    design: np.ndarray, label: np.ndarray, prior: np.ndarray, classes: int, start: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior's mode and covariance, by Newton's method.

    `design` is 2 (favor, against) by labels by terms, and `prior` has each term's mean and deviation.
    """
    mean, precision = prior[:, 0], prior[:, 1] ** -2
    flat = design.reshape(-1, len(mean))
    observed = (label == np.arange(2)[:, None]).ravel() @ flat
    fitted = np.zeros(len(mean)) if start is None else start.copy()
    for _ in range(100):
        weighted = design * chances(design @ fitted, classes)[..., None]
        expected = weighted.sum(0)
        curvature = flat.T @ weighted.reshape(flat.shape) - expected.T @ expected + np.diag(precision)
        step = np.linalg.solve(curvature, observed - expected.sum(0) - precision * (fitted - mean))
        fitted += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    return fitted, np.linalg.inv(curvature)


def effect_scale(fitted: np.ndarray, covariance: np.ndarray, effects: slice) -> float:
    """The standard deviation of some effects, from their posterior under a standard normal prior."""
    variance, axes = np.linalg.eigh(covariance[effects, effects])
    information, score = (1 / variance - 1).clip(0), axes.T @ fitted[effects] / variance
    variances = np.square(MULTIPLES)
    return float(np.sqrt(variance_posterior(variances, score, information) @ variances))


def variance_posterior(variances: np.ndarray, score: np.ndarray, information: np.ndarray) -> np.ndarray:
    """The probability of each variance on the grid, given independent effects' scores and information."""
    gain = variances[:, None] * information
    evidence = (variances[:, None] * score**2 / (1 + gain) - np.log1p(gain)).sum(1)
    return softmax((evidence - _STEPS**2) / 2)
