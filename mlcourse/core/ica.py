"""FastICA: turn the axes of whitened data away from the Gaussian."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from . import Matrix, Vector

GAUSSIAN_LOG_COSH = 0.3745672075  # the mean of log cosh(s) for a standard normal s


@dataclass(frozen=True, eq=False)
class ICAStep:
    """An orthogonal W, whose rows unmix the whitened data, and how non-Gaussian each source is.

    Attributes
    ----------
    W : ndarray
        A unit row for each source: the sources are Z @ W.T.
    non_gaussianity : ndarray
        For each source, the squared gap between its mean of log cosh and a normal variable's.
    """

    W: Matrix
    non_gaussianity: Vector


def ica_steps(Z: Matrix, W: Matrix) -> Iterator[ICAStep]:
    """Turn the axes W of whitened data Z until no source looks Gaussian.

    Examples
    --------
    >>> import mlcourse as ml, numpy as np
    >>> Z = np.random.default_rng(0).uniform(-(3**0.5), 3**0.5, (5000, 2))
    >>> steps = ml.ica_steps(Z, np.array([[2, 1], [-1, 2]]))
    >>> [round(float(next(steps).W[0, 0]), 2) for _ in range(3)]
    [0.89, 1.0, 1.0]
    """
    while True:
        U, _, Vt = np.linalg.svd(W)
        W = U @ Vt  # the nearest orthogonal matrix: sources stay uncorrelated
        S = Z @ W.T
        yield ICAStep(W, non_gaussianity(S))
        g = np.tanh(S)  # the derivative of log cosh; its own is 1 − g²
        c = np.mean(1 - g**2, axis=0)
        newton = g.T @ Z / len(Z) - c[:, None] * W  # E[z g] − cw
        backwards = np.sum(newton * W, axis=1, keepdims=True) < 0
        W = np.where(backwards, -newton, newton)  # w and −w are one axis


def non_gaussianity(S: Matrix) -> Vector:
    """Return the squared gap between each column's mean log cosh and a standard normal's."""
    log_cosh = np.logaddexp(S, -S) - np.log(2)  # cosh s = (eˢ + e⁻ˢ) / 2
    return (log_cosh.mean(axis=0) - GAUSSIAN_LOG_COSH) ** 2
