"""Steppers for eigenvectors and components. Each hands plain arrays, or a fit's, to its scene."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import scipy

from .._base.arguments import whole_number
from .._base.groups import check_group_count
from .._base.messages import InputError, counted, listing
from .._inputs import Data, Table, dense_or_sparse_table, group_labels, numeric_table
from ..core import Matrix, Vector
from ..decomposition.ica import fit_ica
from ..decomposition.pca import component_count, pca_of_table
from ..eigen import power_iteration
from ..iteration import quietly
from .choices import attempted, available
from .scenes import biplot, eigen, ica, power, projection, reconstruction
from .scenes.turning import denoised
from .scenes.view import View
from .stepper import Choice, Stepper
from .tables import named_tables, texts, view_of
from .wording import number

MOST_COLUMNS = 200  # of a matrix
MOST_COMPONENTS = 50  # that rebuild a table
MOST_ROWS = 8  # that can be followed meanwhile
MOST_SOURCES = 6
MAX_ICA_STEPS = 100
PAIRS = [(0, 1), (0, 2), (1, 2), (2, 3)]
SCALES = {"as measured": False, "standardised": True}


def eigen_stepper(A: Data) -> Stepper:
    """Sweep a unit vector x round the circle, and see where Ax lines up with it.

    Parameters
    ----------
    A : 2 × 2 matrix, or dict of them
        A control chooses among a dict's matrices, or else among A, −A and A². The
        columns can be dragged, and so can x.

    Examples
    --------
    >>> import mlcourse as ml
    >>> steps = ml.widgets.eigen_stepper([[5, 2], [2, 5]]).scene.steps
    >>> [round(step.value, 6) for step in steps if step.residual < 1e-9]
    [7.0, 3.0, 7.0, 3.0]
    """
    matrices = _named_matrices(A)
    for M in matrices.values():
        if M.shape != (2, 2):
            raise InputError(
                f"A is {M.shape[0]:,} × {M.shape[1]:,}, and only a 2 × 2 matrix can be drawn on a "
                "plane. For a larger square matrix, use power_stepper(A)."
            )
    if len(matrices) == 1:
        (M,) = matrices.values()
        matrices = {"A": M, "−A": -M, "A²": M @ M}
        if np.abs(matrices["A²"]).max() > 1e100:  # too large to square again
            del matrices["A²"]
    choice = Choice("Matrix", matrices, clears=["angle"])
    return Stepper("Where does Ax line up with x?", partial(eigen.scene), keep_step=True, A=choice)


def power_stepper(A: Data, x0: Data = None, *, other_starts: Iterable[Data] = ()) -> Stepper:
    """Step through power iteration: multiply by A, rescale, and watch the residual fall.

    Parameters
    ----------
    A : square matrix, or dict of them
        At most 200 × 200. A dict adds a control that chooses among its matrices.
    x0 : vector, optional
        The start. The default is a fixed random direction.
    other_starts : list of vectors
        The starts that a control offers too. The default is the first and the last axis. For a
        2 × 2 matrix, the start and the columns can be dragged.

    Examples
    --------
    >>> import mlcourse as ml
    >>> steps = ml.widgets.power_stepper([[5, 2], [2, 5]], [1, 0]).scene.steps
    >>> round(steps[1].value, 2), round(steps[-1].value, 6)
    (6.38, 7.0)
    """
    matrices = _named_matrices(A)
    sizes = {M.shape[1] for M in matrices.values()}
    if (p := max(sizes)) > MOST_COLUMNS:
        raise InputError(
            f"A has {p:,} columns, and a stepper draws at most {MOST_COLUMNS}. "
            "Use power_iteration(A).steps.to_frame()."
        )
    if len(sizes) > 1:
        raise InputError("The matrices in A share their starts, so they must be of one size.")
    starts = {"random" if x0 is None else _start_name(x0, 1): x0}
    starts |= {_start_name(x, i): x for i, x in zip(count(2), other_starts)} or {
        f"axis {j + 1}": np.eye(p)[j] for j in (0, p - 1)
    }

    vectors = {
        name: quietly(power_iteration, M, x, max_steps=1).steps[0].x  # checked, and of length 1
        for M in matrices.values()
        for name, x in starts.items()
    }
    matrix, start = Choice("Matrix", matrices), Choice("Start", vectors)
    return Stepper("Power iteration", partial(power.scene), A=matrix, x0=start)


def _named_matrices(A: Data) -> dict[str, Matrix]:
    """Return a dict's matrices by name, or just A. A dict of columns is one matrix."""
    several = (
        isinstance(A, Mapping) and A and all(np.array(M, object).ndim == 2 for M in A.values())
    )
    named = A if several else {"A": A}
    return {name: numeric_table(M, name="A").values.copy() for name, M in named.items()}


def _start_name(x0: Data, position: int) -> str:
    x = numeric_table(x0, name="x0").values.ravel()
    return f"({', '.join(map(number, x))})" if len(x) <= 3 else f"start {position}"


def projection_stepper(X: Data) -> Stepper:
    """Turn a line through the data, and compare the variance kept with the distance lost.

    Parameters
    ----------
    X : table, or dict of DataFrames
        At least two columns. With more, the line turns in the plane of the first two principal
        components. A dict adds a control that chooses among its tables. The line can be dragged,
        and so can the points of two columns.

    Examples
    --------
    >>> import mlcourse as ml
    >>> steps = ml.widgets.projection_stepper([[0, 0], [3, 4], [6, 8]]).scene.steps
    >>> best = max(steps, key=lambda step: step.kept)
    >>> round(best.angle, 1), round(best.kept, 6)
    (53.1, 25.0)
    """
    return Stepper(
        "Which line keeps the most?",
        partial(projection.scene),
        keep_step=True,
        table=Choice("Data", {k: _cloud(t) for k, t in named_tables(X).items()}, clears=["data"]),
        scale=Choice("Columns", SCALES, clears=["data"]),
    )


def _cloud(table: Table) -> Any:
    """Return a table of two columns as it is, and a wider one as two planes of scores."""
    n, p = table.values.shape
    if n < 3 or p < 2:
        raise InputError(
            f"X has {counted(n, 'row')} and {counted(p, 'column')}. Turning a line through "
            "a cloud of points needs at least 3 rows and 2 columns."
        )

    def plane(scale: bool) -> tuple[View, float]:
        fit = pca_of_table(table, 2, scale)
        view, total = view_of(numeric_table(fit.scores)), fit.variance.iloc[0] / fit.pve.iloc[0]
        note = f"{view.note} The line turns in the plane of the first two principal components of"
        note += f" {p:,} columns; what lies off that plane counts as lost."
        return replace(view, note=note), denoised(total - fit.variance.sum(), total)

    measured = plane(False)  # which refuses a table that does not vary
    return view_of(table) if p == 2 else [measured, attempted(plane, True)]


def reconstruction_stepper(
    X: Data, *, rows: Sequence[Hashable] | None = None, scale: bool = False
) -> Stepper:
    """Rebuild a table from more and more components, and follow one row closely.

    Parameters
    ----------
    X : table
        Observations in rows. At most 50 components are added, and 24 columns drawn.
    rows : list, optional
        The labels of up to 8 rows that a control offers to follow. The default is the first 3.
    scale : bool
        Whether to start with standardised columns. A control switches.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.reconstruction_stepper([[0, 1], [2, 0], [4, 1]])
    >>> [round(step.kept, 3) for step in stepper.scene.steps]
    [0.0, 0.923, 1.0]
    """
    table = numeric_table(X)
    most = min(MOST_COMPONENTS, component_count(None, *table.values.shape))

    def parts(scale: bool) -> reconstruction.Parts:
        fit = pca_of_table(table, most, scale)
        parts = (part.to_numpy() for part in (fit.center, fit.scale, fit.scores, fit.loadings))
        return reconstruction.Parts._make([*parts, np.append(0, fit.cumulative_pve)])

    fits = {name: attempted(parts, scaled) for name, scaled in SCALES.items()}
    first = available([*fits.values()][bool(scale)])
    pair = reconstruction.telling_pair(first.Phi)
    return Stepper(
        "Rebuilding a table from its components",
        partial(reconstruction.scene, table.values.copy(), texts(table.columns), pair),
        keep_step=True,
        row=Choice("Row", _positions(table.index, rows)),
        scale=Choice("Columns", fits, first),
    )


def _positions(index: pd.Index, rows: Sequence[Hashable] | None) -> dict[Hashable, int]:
    """Return where each label first occurs."""
    if rows is None:
        rows = list(index.unique()[:3])
    wanted = list(rows) if pd.api.types.is_list_like(rows) else [rows]
    if not 1 <= len(wanted) <= MOST_ROWS:
        raise InputError(f"rows must name from 1 to {MOST_ROWS} rows; got {len(wanted):,}.")
    if unknown := [label for label in wanted if label not in index]:
        raise InputError(f"rows must be labels of X's rows, and these are not: {listing(unknown)}.")
    return {label: int(index.get_indexer_for([label])[0]) for label in wanted}


def biplot_stepper(X: Data, *, scale: bool = False, groups: Data = None) -> Stepper:
    """Build up a biplot one arrow at a time, and check what each arrow says against the table.

    Pointing at a row shows its label in X's index. A control chooses among pairs of the first four
    components. Past six columns, the arrows are the longest that point in clearly different ways.

    Parameters
    ----------
    X : table or SciPy sparse array
        Its rows must vary in at least two directions.
    scale : bool
        As in `fit_pca`.
    groups : vector, optional
        A class for each row, shown by colour and shape. At most 56 classes.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.biplot_stepper(ml.datasets.load_usarrests(), scale=True)
    >>> murder = stepper.scene.steps[1]
    >>> murder.variable, round(murder.share, 3)
    ('Murder', 0.885)
    """
    table = dense_or_sparse_table(X)
    n, p = table.values.shape
    fit = pca_of_table(table, max(1, min(4, n - 1, p)), scale)
    if fit.rank < 2:
        raise InputError(
            "A biplot needs two components, and the rows of X vary in only one direction. "
            "Add columns or rows, or draw a histogram."
        )
    Z, Phi, codes, classes = fit.scores.to_numpy(), fit.loadings.to_numpy(), None, []
    if groups is not None:
        labels = group_labels(groups, table.index, name="groups")
        check_group_count(len(labels.classes))
        codes, classes = labels.codes, texts(labels.classes)

    def variable(j: int) -> tuple[Hashable, Vector, float]:
        column = scipy.sparse.coo_array(table.values[:, [j]]).toarray()[:, 0]
        return table.columns[j], column, fit.scale.iloc[j]

    def plane(pair: list[int]) -> biplot.Plane:
        variables = {j: variable(j) for j in biplot.chosen_columns(Phi[:, pair])}
        return biplot.Plane(Z[:, pair], Phi[:, pair], fit.pve.iloc[pair].to_dict(), variables)

    prefix = "row " if pd.api.types.is_integer_dtype(table.index) else ""
    planes = {f"PC{a + 1} and PC{b + 1}": plane([a, b]) for a, b in PAIRS if b < fit.rank}
    return Stepper(
        "Reading a biplot, one arrow at a time",
        partial(biplot.scene, [f"{prefix}{label}" for label in table.index], codes, classes),
        keep_step=True,
        pair=Choice("Components", planes),
    )


def ica_stepper(X: Data, n_components: int | None = None, *, seed: int = 0) -> Stepper:
    """Step through whitening and FastICA, and watch mixed signals come apart.

    Parameters
    ----------
    X : table, or dict of DataFrames
        A row for each moment, and a column for each mixture. A dict adds a control that chooses
        among its tables.
    n_components : int, optional
        How many sources to seek, from 2 to 6. The default is as many as X can hold, up to 6.
    seed : int
        Decides the starting axes. A control offers a second start. A run takes at most 100 steps.

    Examples
    --------
    >>> import mlcourse as ml, numpy as np
    >>> X = np.random.default_rng(0).uniform(size=(500, 2)) @ [[3, 1], [1, 2]]
    >>> steps = ml.widgets.ica_stepper(X).scene.steps
    >>> np.allclose(steps[-1].W, ml.fit_ica(X).steps[-1].W)
    True
    """
    tables, seed = named_tables(X), whole_number(seed, "seed", low=0)
    if n_components is not None:
        whole_number(n_components, "n_components", low=2, high=MOST_SOURCES)
    fits = {
        name: [_unmixing(t, n_components, seed + i) for i in (0, 1)] for name, t in tables.items()
    }
    return Stepper(
        "FastICA unmixes signals",
        ica.scene,
        table=Choice("Data", fits),
        seed=Choice("Start", {"first": 0, "second": 1}),
    )


def _unmixing(table: Table, m: int | None, seed: int) -> ica.Unmixing:
    n, p = table.values.shape
    if m is None and min(n - 1, p) > MOST_SOURCES:
        m = pca_of_table(table, MOST_SOURCES, scale=False).rank
    fit = quietly(fit_ica, table.values, m, max_steps=MAX_ICA_STEPS, seed=seed)
    Z = fit.whitened.to_numpy()
    if (m := Z.shape[1]) < 2:
        raise InputError("X varies in only 1 dimension, and unmixing needs at least 2.")
    sd = np.linalg.norm(fit.mixing.to_numpy() @ fit.steps[-1].W, axis=0)
    mixtures = table.values[:, :m] - fit.center.to_numpy()[:m]
    return ica.Unmixing(table.columns.tolist(), mixtures, Z, sd, list(fit.steps), fit.converged)
