"""Time the package beside its peers, and print Markdown tables."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version

# Each name is a function of the seed, in the module given here. It prints one table.
BENCHMARKS = {
    "logistic": "peers",
    "pca": "peers",
    "kmeans": "peers",
    "dbscan": "peers",
    "silhouette": "peers",
    "linkage": "peers",
    "others": "peers",
    "imports": "loading",
    "page": "loading",
    "start": "loading",
    "drag": "first_drag",
    "browser": "interaction",
    "questions": "practice",
    "table": "own_table",
    "fits": "growth",
    "plots": "growth",
    "steppers": "growth",
    "traces": "growth",
    "notebooks": "execution",
}
ON_REQUEST = {"notebooks"}
LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "statsmodels")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--only",
        nargs="+",
        action="extend",
        choices=BENCHMARKS,
        metavar="NAME",
        help=f"any of {', '.join(BENCHMARKS)}; by default, all but {', '.join(ON_REQUEST)}",
    )
    parser.add_argument("--seed", type=int, default=0, help="fixes the made-up data")
    args = parser.parse_args()
    # NumPy reads these as it loads, so the benchmarks are imported afterwards.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"

    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"Seed {args.seed}; {platform.machine()}, {os.cpu_count()} cores; ", end="")
    print(f"Python {platform.python_version()}, {libraries}.")
    for name in args.only or [name for name in BENCHMARKS if name not in ON_REQUEST]:
        print(f"\n<!-- {name} -->\n", flush=True)
        getattr(import_module(f"benchmarks.{BENCHMARKS[name]}"), name)(args.seed)


if __name__ == "__main__":
    main()
