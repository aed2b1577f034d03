"""What the chapters derive, on NumPy alone, in the chapters' own symbols.

Nothing here checks its input. The `fit_*` functions see to that, and may pass in a helper that is
quicker, or safer against rounding, and has the same meaning.

A function named `*_steps` is a generator: it yields each state in turn, and its caller may stop it.
`v[:, None]` is the vector v as a column. Read the files in this order, each beside its chapter.

logistic      Probability and odds; The likelihood
objective     Newton's method
optimizers    Newton's method; Five optimisers
roc           Judging a classifier
softmax       More than two classes
ordinal       More than two classes

eigen         Eigenvalues and eigenvectors
pca           Deriving principal components
sparse_pca    Beyond PCA
kernel_pca    Beyond PCA
ica           Beyond PCA

distances     k-means
kmeans        k-means
bisecting     k-means in practice
dbscan        DBSCAN

Hierarchical clustering has no file: SciPy does the merging, and an assignment has you write it.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.intp]  # a class or a cluster for each row, counted from 0
Mask: TypeAlias = NDArray[np.bool_]  # True or False for each row
