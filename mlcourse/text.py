"""Tables of word counts, which are mostly zeros, and their tf-idf weights."""

from typing import Any

import numpy as np
import pandas as pd
import scipy

from ._base.messages import InputError, columns_have
from ._inputs import Data, SparseTable, dense_or_sparse_table


def tf_idf(counts: Data) -> Any:
    """Weight each count by how rare its word is, then scale each document to length 1.

    A weight starts as count × ln(n / d), where d of the n documents use the word. A word that
    is in every document or in none weighs 0, and a document with no other words stays all zeros.

    Parameters
    ----------
    counts : table or SciPy sparse array
        A row for each document and a column for each word.

    Returns
    -------
    DataFrame or csr_array
        A DataFrame with the same labels, sparse if `counts` is a sparse DataFrame. A SciPy sparse
        array has no labels, and gives a SciPy sparse array.

    Examples
    --------
    >>> import mlcourse as ml, pandas as pd
    >>> counts = pd.DataFrame({"the": [4, 2, 3], "piano": [2, 1, 0], "paint": [0, 1, 5]})
    >>> ml.tf_idf(counts).round(2)
       the  piano  paint
    0  0.0   1.00   0.00
    1  0.0   0.71   0.71
    2  0.0   0.00   1.00
    """
    table = dense_or_sparse_table(counts, name="counts")
    C = scipy.sparse.csr_array(table.values)
    if (C.data < 0).any():
        negative = table.columns[np.unique(C.indices[C.data < 0])]
        raise InputError(
            f"{columns_have(negative)} negative values, and tf_idf needs counts. "
            "Weight the counts before any centring or scaling."
        )

    documents_with_word = (C > 0).sum(axis=0)
    idf = np.log(C.shape[0] / np.maximum(documents_with_word, 1))
    W = C @ scipy.sparse.diags_array(idf)
    lengths = np.sqrt((W * W).sum(axis=1))
    W = scipy.sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ W

    if scipy.sparse.issparse(counts):
        return W.tocsr()
    if isinstance(table, SparseTable):
        return pd.DataFrame.sparse.from_spmatrix(W, table.index, table.columns)
    return pd.DataFrame(W.toarray(), table.index, table.columns, copy=False)
