"""The leading singular values and vectors of a centred table A, by the quickest accurate route.

The eigenvalues of AᵀA and AAᵀ are the squared singular values of A, and the smaller of those two
matrices is quick to diagonalise. But squaring costs digits: a component with a thousandth of the
first one's standard deviation has a millionth of its variance, and keeps only ten of sixteen.
Past that point the answer is thrown away, and the SVD of A itself is used.

Beside the SVD alone, that buys a tall or a wide table several times the speed, and a tall one
needs no centred copy.
"""

from typing import NamedTuple

import numpy as np

from .._base.arguments import at_most
from .._base.blocks import blocks
from .._base.messages import InputError
from ..core import Matrix, Vector
from ..core.eigen import leading_eigenpairs
from ..core.pca import singular_axes
from ..scaling import is_near_zero
from ._centered import Centered
from ._lanczos import lanczos

SMALLEST_TRUSTED_SHARE = 1e-6
MAX_FILLED_CELLS = 100_000_000  # 0.8 GB


class Axes(NamedTuple):
    """Directions V in columns, the sum of squares along each, and that of the whole table."""

    V: Matrix
    squares: Vector
    total: float
    scores: Matrix | None = None  # AV, if the route has it for nothing


def principal_axes(A: Centered, m: int) -> Axes:
    """Return the first m principal axes."""
    n, p = A.X.shape
    side = min(n, p)
    few = side >= 50 and m <= side / 4 if A.is_sparse else side >= 1000 and m <= side / 50
    with np.errstate(all="ignore"):  # overflow is refused, and a zero variance is not trusted
        axes = _by_lanczos(A, m) if few else None
        if axes is None:
            fewer = f"Ask for at most {side // 4:,} with n_components."
            _refuse_filling(A, "Use a sample of the rows." if few else fewer)
            axes = (_by_covariance if n > p else _by_gram)(A, m)
    if axes.squares[-1] >= SMALLEST_TRUSTED_SHARE * axes.squares[0]:
        return axes
    _refuse_filling(A, "The last are tiny beside the first: ask for fewer, or use scale=True.")
    squares, V = singular_axes(_shortened(A) if n > p else A.rows(), m)
    return Axes(V, squares, axes.total)


def quick_eigenpairs(S: Matrix, m: int) -> tuple[Vector, Matrix]:
    """Do what `leading_eigenpairs` does, without finding the rest if few are wanted."""
    size = len(S)
    if size >= 150 and m <= size / 25:
        # Lanczos iteration is quick unless eigenvalues crowd together; then it is cut short.
        total = S.trace()
        if found := lanczos(lambda v: S @ v / total, size, m, restarts=50):
            return total * found[0], found[1]
    values, V = leading_eigenpairs(S, m)
    return values, V.copy()  # BLAS cannot multiply by a view that runs backwards


def _by_covariance(A: Centered, m: int) -> Axes:
    """For a tall table: diagonalise AᵀA, which is found without a centred copy of X."""
    n, p = A.X.shape
    if not A.is_sparse and is_near_zero(A.X):
        S = (A.X.T @ A.X - n * np.outer(A.center, A.center)) / np.outer(A.scale, A.scale)
    else:
        S = sum(block.T @ block for block in map(A.rows, blocks(n, p, least=p)))
    total = _usable(S.trace())
    squares, V = quick_eigenpairs(S, m)
    return Axes(V, squares, total)


def _by_gram(A: Centered, m: int) -> Axes:
    """For a wide table: diagonalise AAᵀ = UΣ²Uᵀ; then V = AᵀUΣ⁻¹."""
    rows = A.rows()
    G = rows @ rows.T
    total = _usable(G.trace())
    squares, U = quick_eigenpairs(G, m)
    s = np.sqrt(squares)
    return Axes(((U / s).T @ rows).T, squares, total, scores=U * s)


def _by_lanczos(A: Centered, m: int) -> Axes | None:
    """For a few components of a large table: use only products of A with vectors."""
    total = _usable(A.sums_of_squares().sum())
    n, p = A.X.shape
    B = A.operator() if n > p else A.operator().T
    found = lanczos(lambda v: B.T @ (B @ v) / total, min(n, p), m, restarts=2000)
    if found is None:
        return None
    squares, W = total * found[0], found[1]
    return Axes(W if n > p else B @ W / np.sqrt(squares), squares, total)


def _shortened(A: Centered) -> Matrix:
    """A tall A = QR has the same Σ and V as R, which is found a block of rows at a time."""
    n, p = A.X.shape
    R = np.empty((0, p))
    for block in blocks(n, p, least=8 * p):
        R = np.asarray(np.linalg.qr(np.vstack([R, A.rows(block)]), mode="r"))
    return R


def _usable(total: float) -> float:
    """Return a table's sum of squares, if there is a variance to share out."""
    if total <= 1e-280:
        raise InputError("X has no variance to share among components: every row is the same.")
    if not total < 1e280:
        raise InputError("X holds values too large to square. Divide it by a constant.")
    return total


def _refuse_filling(A: Centered, advice: str) -> None:
    if A.is_sparse:
        what = "These components would need the sparse X filled in, with {} cells"
        at_most(A.X.shape[0] * A.X.shape[1], MAX_FILLED_CELLS, what, advice)
