"""What the chapters derive, on NumPy alone, in the chapters' own symbols.

Nothing here checks its input or guards against rounding: the `fit_*` functions see to that.
Read the files in this order.

Logistic regression
    logistic      the sigmoid, and the log loss with its gradient and Hessian
    objective     what an optimiser is given, and what it yields
    optimizers    Newton's method, the line search and four methods that need no Hessian
    roc           the ROC curve and its area
    softmax       several classes
    ordinal       ordered classes

Principal components
    eigen         power iteration, and the sign of an eigenvector
    pca           from the covariance matrix, and from the SVD
    sparse_pca    components that use few columns
    kernel_pca    components from dot products alone
    ica           FastICA

Clustering
    distances     between rows
    kmeans        Lloyd's algorithm and k-means++
    bisecting     one split at a time
    hierarchical  cutting and drawing a tree of merges
    dbscan        core points, and the waves that grow clusters
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.intp]  # a class or a cluster for each row, counted from 0
