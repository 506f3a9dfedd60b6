"""The share of random posts in the label queue, and the measure of uncertainty for the others."""

import numpy as np

# One label in this many is of a post drawn at random. The model refits after every `BATCH` labels.
AUDIT_EVERY, BATCH = 4, 20


def audit_is_due(audits: int, chosen: int) -> bool:
    """Given how many labels came from the random draw, and how many from the model's choice."""
    return audits * AUDIT_EVERY <= audits + chosen


def margins(probabilities: np.ndarray) -> np.ndarray:
    """How far each post's likeliest stance leads the next."""
    ranked = np.sort(probabilities, axis=1)
    return ranked[:, -1] - ranked[:, -2]
