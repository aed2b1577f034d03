"""Independent component analysis by FastICA: whiten, then rotate away from the Gaussian."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .._base.arguments import at_most, whole_number
from .._base.messages import InputError, counted
from .._base.ties import signs
from .._inputs import Data, default_names, numeric_table
from ..core.ica import ICAStep, ica_steps
from ..iteration import Run, Trace, run, warn_unconverged
from .pca import pca_of_table

MAX_SOURCES = 200


@dataclass(frozen=True, eq=False, repr=False)
class ICAFit(Run[ICAStep]):
    """Independent components, named IC1, IC2, and so on.

    Their order, signs and sizes cannot be known from the data. Here each has variance 1, the
    first adds most variance to X, and each one's largest mixing weight is positive.

    Attributes
    ----------
    sources : DataFrame
        Rows × components: (X − center) @ unmixing.
    mixing : DataFrame
        Variables × components: X is about center + sources @ mixing.T.
    unmixing : DataFrame
        Variables × components.
    whitened : DataFrame
        Z, the principal component scores scaled to variance 1, on which the steps act.
    center : Series
        The column means.
    converged : bool
        Whether the axes stopped turning.
    stop_reason : str
        Why the iteration ended.
    steps : Trace
        Each step's `W` and `non_gaussianity`. For the last, sources = whitened @ W.T.
    """

    sources: pd.DataFrame
    mixing: pd.DataFrame
    unmixing: pd.DataFrame
    whitened: pd.DataFrame
    center: pd.Series

    def transform(self, X: Data) -> pd.DataFrame:
        """Return the sources behind new rows.

        Examples
        --------
        >>> import mlcourse as ml
        >>> ml.fit_ica([[0], [2], [4]]).transform([[6]])["IC1"].round(6).tolist()
        [2.0]
        """
        table = numeric_table(X, like=self.center.index)
        sources = (table.values - self.center.to_numpy()) @ self.unmixing.to_numpy()
        return pd.DataFrame(sources, table.index, self.unmixing.columns)

    def __repr__(self) -> str:
        n, m = self.sources.shape
        return f"<ICAFit: {counted(m, 'source')} of {counted(n, 'row')}. {self.stop_reason}>"


def fit_ica(
    X: Data, n_components: int | None = None, *, max_steps: int = 500, seed: int = 0
) -> ICAFit:
    """Recover independent, non-Gaussian sources from linear mixtures of them.

    Parameters
    ----------
    X : table
        A row for each moment or observation, and a column for each mixture.
    n_components : int, optional
        How many sources to seek, among as many principal components; at most 200. The default is
        one for each dimension in which X varies.
    max_steps : int
        The most steps to take.
    seed : int
        Decides the starting axes.

    Examples
    --------
    >>> import mlcourse as ml, numpy as np
    >>> sources = np.random.default_rng(0).uniform(-(3**0.5), 3**0.5, (20_000, 2))
    >>> ml.fit_ica(sources @ [[3, 1], [1, 2]]).mixing.round(1)
        IC1  IC2
    x1  3.0  1.0
    x2  1.0  2.0
    """
    table = numeric_table(X)
    n, p = table.values.shape
    max_steps = whole_number(max_steps, "max_steps")
    rng = np.random.default_rng(whole_number(seed, "seed", low=0))
    if n_components is not None:
        whole_number(n_components, "n_components", high=min(MAX_SOURCES, p))
    else:
        at_most(min(n - 1, p), MAX_SOURCES, "X could hold {} sources", "Set n_components.")
    pca = pca_of_table(table, n_components, scale=False)
    m = pca.rank
    if n_components is not None and m < n_components:
        raise InputError(f"X varies in only {counted(m, 'dimension')}. Set n_components={m}.")

    sd, Phi = np.sqrt(pca.variance.to_numpy()[:m]), pca.loadings.to_numpy()[:, :m]
    Z = pca.scores.to_numpy()[:, :m] / sd
    result = run(
        ica_steps(Z, rng.normal(size=(m, m))),
        max_steps=max_steps,
        settled=lambda old, new: bool(np.abs(new.W - old.W).max() <= 1e-7),
        advice="ICA cannot tell Gaussian sources apart. Try fewer components or another seed.",
    )
    warn_unconverged(result)

    # Order and sign the axes, in every step alike: the run is the one that such a start gives.
    mixing = Phi * sd @ result.steps[-1].W.T
    order = np.argsort(-np.linalg.norm(mixing, axis=0), kind="stable")
    sign = signs(mixing)[order, None]
    steps = Trace(ICAStep(sign * s.W[order], s.non_gaussianity[order]) for s in result.steps)
    W, names = steps[-1].W, default_names(m, "IC").view()
    return ICAFit(
        **vars(replace(result, steps=steps)),
        sources=pd.DataFrame(Z @ W.T, table.index, names),
        mixing=pd.DataFrame(Phi * sd @ W.T, table.columns, names),
        unmixing=pd.DataFrame(Phi / sd @ W.T, table.columns, names),
        whitened=pd.DataFrame(Z, table.index, pca.scores.columns[:m]),
        center=pca.center,
    )
