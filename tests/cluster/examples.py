"""Random tables for the laws, and a test that two labellings are the same partition."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.r_cases import load


def for_many_seeds(count=25):
    """Give a test's `seed` many values, the same on every run."""
    limits = settings(max_examples=count, derandomize=True, deadline=None, database=None)
    return lambda test: limits(given(seed=st.integers(0, 2**32 - 1))(test))


def blobs(rng, n=None, p=None):
    n, p = n or rng.integers(20, 120), p or rng.integers(1, 6)
    return 2 * rng.normal(size=(4, p))[rng.integers(4, size=n)] + rng.normal(size=(n, p))


def rotated_and_shifted(X, rng):
    p = X.shape[1]
    return X @ np.linalg.qr(rng.normal(size=(p, p))).Q + 1e3 * rng.normal(size=p)


def r_table(case):
    X = load(case)[case["columns"]]
    return (X - X.mean()) / X.std() if case["params"]["scale"] else X


def assert_same_partition(a, b):
    np.testing.assert_array_equal(pd.factorize(np.asarray(a))[0], pd.factorize(np.asarray(b))[0])


def assert_same_steps(steps, others):
    for step, other in zip(steps, others, strict=True):
        for name, value in vars(step).items():
            np.testing.assert_allclose(value, getattr(other, name), rtol=1e-10, atol=1e-12)
