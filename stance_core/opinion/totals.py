"""Weighted sums over sets of posts, with all that their errors need. Sums of disjoint sets add up.

Errors that belong to an author, a text or a cell are too many to keep a column each. They are hashed into a
fixed number of columns, half of them with their sign reversed, which keeps every variance unbiased.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stance_core.opinion.calibration import PostEstimates, author_effect_sd
from stance_core.opinion.posts import VALUE, Posts, run_starts

Rows = np.ndarray | slice
_FEWEST_BUCKETS, _MOST_BUCKETS, _ENTRIES = 2**10, 2**13, 2**19
_LOCAL_COLUMNS = 512


@dataclass(frozen=True)
class Totals:
    """A row per set. Where a field holds errors, it has a column per independent standard normal one."""

    weight: np.ndarray
    shares: np.ndarray
    """Of favor and of against."""
    variances: np.ndarray
    """The posts' own: of favor, against, none and net."""
    favor_errors: np.ndarray
    against_errors: np.ndarray
    """From the calibration, which all posts share."""
    local_errors: np.ndarray
    """Of net, from the cells' own leans."""
    post_errors: np.ndarray
    """Of net, from the stances of the unlabelled posts."""
    cluster_weight: np.ndarray
    cluster_value: np.ndarray
    """By bucket of authors, then by bucket of repeated texts."""


def add_up(
    posts: Posts, estimates: PostEstimates, rows: Rows, member: np.ndarray, weight: np.ndarray, sets: int
) -> Totals:
    """The totals of `rows`, each in the set `member` with `weight`, in order of set and then cell."""
    sums, errors = _Sums(posts, rows, member, sets), estimates.errors
    chances, shares = estimates.chances[:, rows], estimates.shares[:, rows] * weight
    # Each post's weighted variance of favor and of against, and minus their covariance.
    own, both = weight * chances * (1 - chances), weight * chances[0] * chances[1]
    in_own, in_both = [sums.by_cell(values) for values in own], sums.by_cell(both)
    in_net, log_odds = in_own[0] + in_own[1] + 2 * in_both, posts.log_odds[:, rows]

    def calibration_errors(side: int) -> np.ndarray:
        """The delta method. A share rises with its own log-odds and falls with the other side's."""
        of_cells = in_own[side] @ errors.of_cells[side] - in_both @ errors.of_cells[1 - side]
        of_slope = sums.by_set(own[side] * log_odds[side] - both * log_odds[1 - side])
        of_authors = VALUE[side] * sums.by_prolific_author(own[side] + both, len(errors.of_authors))
        return of_cells + np.outer(of_slope, errors.of_slope) + of_authors @ errors.of_authors

    return Totals(
        weight=sums.by_set(weight),
        shares=np.column_stack([sums.by_set(share) for share in shares]),
        variances=np.column_stack([m.sum(1) for m in (*in_own, in_net - 4 * in_both, in_net)]).clip(0),
        favor_errors=calibration_errors(0),
        against_errors=calibration_errors(1),
        local_errors=(in_net @ errors.local @ _folding(errors.local.shape[1])).toarray(),
        post_errors=sums.post_errors(chances, weight),
        cluster_weight=sums.by_cluster(weight),
        cluster_value=sums.by_cluster(shares[0] - shares[1]),
    )


def fold(buckets: np.ndarray) -> np.ndarray:
    """Each even bucket minus the odd one after it."""
    return buckets[:, ::2] - buckets[:, 1::2]


class _Sums:
    """Sums of the rows' values, with a row per set."""

    def __init__(self, posts: Posts, rows: Rows, member: np.ndarray, sets: int) -> None:
        self.member, self.sets, self.cells = member, sets, len(posts.cells)
        self.cell, self.prolific = posts.cell[rows], posts.prolific[rows]
        self.starts, self.author_posts = run_starts(member, self.cell), posts.author.size[rows]
        self.buckets = int(np.clip(2 ** int(np.log2(_ENTRIES / self.cells)), _FEWEST_BUCKETS, _MOST_BUCKETS))
        self.author, self.text = (
            member * self.buckets + (clusters.bucket[rows] & (self.buckets - 1))
            for clusters in (posts.author, posts.text)
        )
        self.copies = np.flatnonzero(posts.text.size[rows] > 1)

    def by_set(self, values: np.ndarray) -> np.ndarray:
        return self.by_cell(values).sum(1)

    def by_cell(self, values: np.ndarray) -> sparse.csr_array:
        sums = np.add.reduceat(values, self.starts) if len(values) else values
        places = self.member[self.starts], self.cell[self.starts]
        return sparse.csr_array((sums, places), (self.sets, self.cells), float)

    def by_prolific_author(self, values: np.ndarray, authors: int) -> np.ndarray:
        own = np.flatnonzero(self.prolific >= 0)
        return self._at(self.member[own] * authors + self.prolific[own], values[own], authors)

    def by_cluster(self, values: np.ndarray) -> np.ndarray:
        of_texts = self._at(self.text[self.copies], values[self.copies], self.buckets)
        return np.hstack([self._at(self.author, values, self.buckets), of_texts])

    def post_errors(self, chances: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """A post's error is partly its author's, and otherwise its text's. Prolific authors' are fitted."""
        variance = (chances[0] + chances[1] - np.square(chances[0] - chances[1])).clip(0)
        shared = variance * author_effect_sd(self.author_posts) * (self.prolific < 0)
        shared = np.minimum(shared, np.sqrt(variance))
        own = np.sqrt((variance - shared**2).clip(0))
        of_authors = self._at(self.author, weight * shared, self.buckets)
        return fold(of_authors + self._at(self.text, weight * own, self.buckets))

    def _at(self, places: np.ndarray, values: np.ndarray, columns: int) -> np.ndarray:
        sums = np.zeros((self.sets, columns), np.float32)
        np.add.at(sums.ravel(), places, values.astype(np.float32, copy=False))
        return sums


def _folding(errors: int) -> sparse.csr_array:
    """Maps errors to at most `_LOCAL_COLUMNS`, neighbours to different ones, with fixed random signs."""
    signs = np.random.default_rng(0).choice([-1.0, 1.0], errors)
    return sparse.csr_array((signs, (np.arange(errors), np.arange(errors) % _LOCAL_COLUMNS)))
