"""Which posts to ask about next."""

import numpy as np

# One label in this many is of a post drawn at random. The model refits after every `BATCH` labels.
AUDIT_EVERY, BATCH = 4, 20


def audit_is_due(audits: int, chosen: int) -> bool:
    """Given how many labels came from the random draw, and how many from the model's choice."""
    return audits * AUDIT_EVERY <= audits + chosen


def most_informative(probabilities: np.ndarray) -> np.ndarray:
    """Row numbers, best first: the posts whose two likeliest stances are closest."""
    ranked = np.sort(probabilities, axis=1)
    return np.argsort(ranked[:, -1] - ranked[:, -2], kind="stable")
