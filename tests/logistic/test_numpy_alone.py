"""What a browser needs of Part I runs where NumPy is the only library."""

import subprocess
import sys

SCRIPT = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "scipy", "matplotlib"]))
import numpy as np
import mlcourse as ml
import mlcourse.core.ordinal, mlcourse.core.roc
from mlcourse.logistic.likelihood import binary_objective

f = binary_objective(np.arange(4.0)[:, None], np.array([0, 1, 0, 1]))
print(ml.minimize(f, [0, 0]).x.round(4), ml.sigmoid(0), ml.InputError.__name__)
"""


def test_a_logistic_fit_needs_only_numpy():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout == "[-1.3623  0.9082] 0.5 InputError\n", done.stderr
