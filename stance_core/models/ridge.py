"""The head that every frozen feature gets: class-balanced ridge regression, with all folds in one solve."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from stance_core.errors import StanceError
from stance_core.models.folds import training_sets

Matrix: TypeAlias = np.ndarray | sparse.csr_array

# Up to this many rows it pays to multiply them with each other once. Beyond, time and memory stay linear.
_GRAM_ROWS = 1500
_MOST_ITERATIONS = 2000


@dataclass(frozen=True)
class Linear:
    """Class scores as a linear function of one kind of features."""

    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, rows: Matrix) -> np.ndarray:
        return rows @ self.weights + self.bias

    def __add__(self, other: "Linear") -> "Linear":
        return Linear(self.weights + other.weights, self.bias + other.bias)

    def __mul__(self, factor: float) -> "Linear":
        return Linear(self.weights * np.float32(factor), self.bias * factor)


class Ridge:
    """Prepared for one table of features, so that it can be fitted to several labellings."""

    def __init__(self, rows: Matrix, rescale: bool = True) -> None:
        """With `rescale`, dense columns are standardised and sparse ones weighted by their rarity (IDF)."""
        self.count, self.width = rows.shape
        self.columns: np.ndarray | slice
        if isinstance(rows, np.ndarray):
            self.columns, self.centre = slice(None), rows.mean(0)
            rows = rows - self.centre
            scale = 1 / (rows.std(0) + 1e-3) if rescale else np.ones(self.width, np.float32)
        else:
            occurrences = np.bincount(rows.indices, minlength=self.width)
            self.columns = np.flatnonzero(occurrences)
            rows, self.centre = rows[:, self.columns], np.zeros(len(self.columns))
            rarity = np.log((1 + self.count) / occurrences[self.columns])
            scale = rarity if rescale else np.ones_like(rarity)
        # Rows get unit length on average, so that one penalty suits every kind of feature.
        length = np.sqrt((rows**2).sum(0) @ scale**2 / self.count)
        self.scale = (scale / max(length, 1e-6)).astype(np.float32)
        self.rows = rows * self.scale if isinstance(rows, np.ndarray) else (rows * self.scale).tocsr()
        self.gram = self.rows @ self.rows.T if self.count <= _GRAM_ROWS else None
        if isinstance(self.gram, sparse.sparray):
            self.gram = self.gram.toarray()

    def fit(
        self,
        truth: np.ndarray,
        classes: int,
        penalty: float,
        folds: np.ndarray | None = None,
        importance: np.ndarray | float = 1.0,
    ) -> tuple[Linear, np.ndarray]:
        """The head, and each row's scores from a head that did not see its fold (without folds: that did)."""
        used = np.ones((self.count, 1), bool)
        if folds is not None:
            used = folds[:, None] != np.arange(-1, folds.max() + 1)
        dual = self._classify(truth, classes, penalty, used, importance)
        scores = self._kernel(dual)[np.arange(self.count), 0 if folds is None else folds + 1]
        return self._head(dual[:, 0]), scores

    def cross_fit(
        self,
        truth: np.ndarray,
        classes: int,
        penalty: float,
        in_fold: np.ndarray,
        scored: Matrix | None = None,
        importance: np.ndarray | float = 1.0,
    ) -> tuple[Linear, np.ndarray]:
        """The head, and scores from the head of each of `folds.training_sets`: (rows, sets, classes).

        `scored` are by default the rows that it learns from. If none of those is in a fold, there is one set.
        """
        used = np.ones((self.count, 1), bool)
        if in_fold.any():
            used = np.hstack([used, training_sets(in_fold)])
        dual = self._classify(truth, classes, penalty, used, importance)
        if scored is None:
            scores = self._kernel(dual)
        else:
            weights, bias = self._primal(dual.reshape(self.count, -1))
            scores = (scored[:, self.columns] @ weights + bias).reshape(-1, *dual.shape[1:])
        return self._head(dual[:, 0]), scores[:, 1:] if in_fold.any() else scores

    def _classify(
        self,
        truth: np.ndarray,
        classes: int,
        penalty: float,
        used: np.ndarray,
        importance: np.ndarray | float,
    ) -> np.ndarray:
        """Dual weights for each column of `used`. A class with no rows scores 0: neither for nor against."""
        onehot = np.eye(classes, dtype=np.float32)[truth]
        weight = used * np.reshape(importance, (-1, 1))
        totals = weight.T @ onehot
        present = totals > 0
        kinds = present.sum(1).clip(1)
        weight = weight * (weight.sum(0) / kinds) / totals.T[truth].clip(1e-9)
        wanted = (onehot[:, None] - 1 / kinds[:, None]) * present
        return self._solve(np.sqrt(weight, dtype=np.float32)[..., None], wanted.astype(np.float32), penalty)

    def regress(self, scores: np.ndarray, penalty: float) -> Linear:
        """The head fitted to real-valued class scores, such as a teacher's logits."""
        wanted = scores[:, None].astype(np.float32)
        return self._head(self._solve(np.ones((self.count, 1, 1), np.float32), wanted, penalty)[:, 0])

    def _head(self, dual: np.ndarray) -> Linear:
        weights = np.zeros((self.width, dual.shape[1]), np.float32)
        weights[self.columns], bias = self._primal(dual)
        return Linear(weights, bias)

    def _primal(self, dual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weights of the columns that occur, and the bias."""
        weights = self.scale[:, None] * (self.rows.T @ dual)
        return weights, dual.sum(0) - self.centre @ weights

    def _solve(self, root: np.ndarray, wanted: np.ndarray, penalty: float) -> np.ndarray:
        """Weighted kernel ridge for every problem and class at once, by conjugate gradients."""

        def apply(flat: np.ndarray) -> np.ndarray:
            return (root * self._kernel(root * flat.reshape(wanted.shape))).ravel() + penalty * flat

        system = LinearOperator((wanted.size, wanted.size), apply, dtype=np.float32)
        solution, failed = cg(system, (root * wanted).ravel(), rtol=2e-3, maxiter=_MOST_ITERATIONS)
        if failed:
            raise StanceError(
                f"Ridge regression on {self.count:,} posts did not converge, so no model was made. The "
                "encoder may give values that are not finite: try STANCE_PRECISION=fp32, with an empty cache."
            )
        return root * solution.reshape(wanted.shape)

    def _kernel(self, dual: np.ndarray) -> np.ndarray:
        """Multiply by the rows' inner products, plus a constant that serves as the intercept."""
        flat = dual.reshape(self.count, -1)
        product = self.rows @ (self.rows.T @ flat) if self.gram is None else self.gram @ flat
        return (product + flat.sum(0)).reshape(dual.shape)
