"""A user's cluster labels, with noise set apart."""

import numpy as np
import pandas as pd

from .._inputs import Codes, Data, Table, group_labels


def cluster_labels(
    labels: Data, rows: Table | pd.Index | None, *, name: str = "labels"
) -> tuple[Codes, pd.Index]:
    """Return each row's position among the clusters' names, or −1 for noise, and those names."""
    checked = group_labels(labels, rows, name=name)
    real = ~checked.classes.isin([-1])
    return np.where(real, real.cumsum() - 1, -1)[checked.codes], checked.classes[real]
