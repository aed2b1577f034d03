"""The course's own checks. Importing a module makes its checks known by name.

A check tries an answer on a small case and names the likely mistake. Students can read these
files, so they hold expected values and properties, never a solution.
"""

from . import clustering, logistic, nyt, pca

__all__ = ["clustering", "logistic", "nyt", "pca"]
