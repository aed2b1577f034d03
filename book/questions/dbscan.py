"""DBSCAN."""

import numpy as np
from matplotlib.axes import Axes
from question_bank import (
    Choice,
    Figure,
    Number,
    Variant,
    listed,
    question,
    require,
    table,
)

import mlcourse as ml


@question("Core, border and noise", section="three-kinds-of-point", aims=["Sort points"])
def kinds(rng: np.random.Generator) -> Variant:
    x = np.sort(rng.choice(32, 11, replace=False))
    eps = int(rng.integers(2, 4))
    m = int(rng.integers(3, 5))
    near = abs(x[:, None] - x) <= eps
    counts = near.sum(axis=1)
    core = counts >= m
    reached = near[core].any(axis=0)
    require(core.sum() >= 2 and (reached & ~core).any())
    cores = Number(
        "How many are core points?",
        core.sum(),
        slips={"A point counts as one of its own neighbours.": np.sum(counts > m)},
        steps=[
            (
                rf"Counting each point itself, and any point at exactly $\varepsilon$, the sizes "
                rf"of the neighbourhoods are {listed(counts)}."
            ),
            f"{core.sum()} of them have at least {m}: {listed(x[core])}.",
        ],
    )
    noise = Number(
        "How many are noise?",
        np.sum(~reached),
        slips={
            (
                "A point that is not core, but is within reach of a core point, is a border point."
            ): np.sum(~core)
        },
        steps=[
            (
                f"The core points are {listed(x[core])}. Within their reach lie the border points: "
                f"{listed(x[reached & ~core])}."
            ),
            f"That leaves {np.sum(~reached)} as noise.",
        ],
    )
    return Variant(
        (
            rf"DBSCAN is run on the points {listed(x)}, with $\varepsilon = {eps}$ and "
            rf"`min_points` $= {m}$."
        ),
        [cores, noise],
    )


@question(
    "Choosing the radius",
    kind="output",
    minutes=4,
    section="choosing-the-radius",
    aims=["Choose the radius"],
)
def radius(rng: np.random.Generator) -> Variant:
    X = ml.datasets.make_shape("moons", n=200, seed=int(rng.integers(10**6)))[0].to_numpy()
    X = np.vstack([X, rng.uniform(-3, 3, (8, 2))]) * rng.uniform(2, 12)
    reach = np.sort(np.sort(np.linalg.norm(X[:, None] - X, axis=2))[:, 4])
    best = int(rng.integers(4))
    radii = (np.quantile(reach, 0.95) * 1.1 * 2.4 ** (np.arange(4.0) - best)).round(2)
    fits = [[ml.fit_dbscan(X, eps=eps * more, min_points=5) for more in (1, 1.1)] for eps in radii]
    rows = [
        (name, eps, fit.labels.max() + 1, int(np.sum(fit.labels < 0)), wider.labels.max() + 1)
        for name, eps, (fit, wider) in zip("ABCD", radii, fits, strict=True)
    ]
    sound = [clusters == again > 1 and noise < 20 for _, _, clusters, noise, again in rows]
    require(sound[best] and sum(sound) == 1)

    def draw(ax: Axes) -> None:
        ax.plot(reach)
        ax.set(xlabel="points, in order", ylabel="radius that holds 5 points")

    options = {
        f"{name}: $\\varepsilon = {eps:g}$": (
            "That is below the knee, so the clusters crumble into pieces and noise."
        )
        if i < best
        else "That is far above the knee, where separate groups run together."
        for i, (name, eps, *_) in enumerate(rows)
    }
    knee = np.quantile(reach, 0.95)
    part = Choice(
        "Which radius is the best choice?",
        list(options)[best],
        options,
        [
            (
                f"The curve turns upwards near {knee:.1f}. Just above that, {'ABCD'[best]} gives "
                f"{rows[best][2]} clusters with little noise, and a slightly larger radius agrees."
            )
        ],
        ordered=True,
    )
    text = "DBSCAN was tried on 208 points, with `min_points` $= 5$. The k-distance plot is below."
    text += table(
        ["", r"$\varepsilon$", "clusters", "noise", r"clusters at $1.1\varepsilon$"], rows
    )
    return Variant(
        text,
        [part],
        Figure(
            (
                f"A k-distance plot. It climbs slowly to about {knee:.1f}, and then steeply to "
                f"{reach[-1]:.1f}."
            ),
            draw,
        ),
    )


@question("The cost of many columns", minutes=3, section="what-it-costs", aims=["Say what DBSCAN"])
def cost(rng: np.random.Generator) -> Variant:
    n = 1000 * int(rng.integers(2, 10))
    seconds = int(rng.integers(2, 15))
    times = int(rng.choice([5, 8, 10, 20, 30]))
    p = 50 * int(rng.integers(1, 6))
    minutes = seconds * times**2 / 60
    part = Number(
        f"About how many minutes will it take on {n * times} such rows?",
        minutes,
        places=0,
        slips={
            (
                r"A cost near $n \log n$ needs a search tree that can rule out most rows. In so "
                r"many columns it cannot."
            ): seconds * times / 60,
            "That is in seconds.": 60 * minutes,
        },
        steps=[
            (
                "With so many columns, a search tree rules out almost nothing. Every pair of rows "
                "is compared, so the cost grows as $n^2$."
            ),
            rf"That gives ${seconds} \times {times}^2$ seconds, or about {minutes:.0f} minutes.",
        ],
    )
    return Variant(
        f"DBSCAN takes {seconds} seconds on {n} rows of {p} columns that are nearly independent.",
        [part],
    )


@question(
    "Which method?",
    kind="fault",
    minutes=3,
    section="all-the-methods-side-by-side",
    aims=["Say what DBSCAN", "Choose among"],
)
def which_method(rng: np.random.Generator) -> Variant:
    options = {
        "k-means": "It suits very many rows that must each get one of a set number of prototypes.",
        "A Gaussian mixture": (
            "It suits overlapping, elliptical groups, where a row needs a probability for each."
        ),
        "Hierarchical clustering": (
            "It suits a modest table whose groups are wanted at several levels."
        ),
        "DBSCAN": (
            "It suits dense groups of any shape, with empty space between them and stray points to "
            "leave out."
        ),
    }
    which, n, k = rng.integers(4), int(rng.integers(30, 200)), int(rng.integers(3, 9))
    jobs = [
        (
            f"A firm will place {k} depots among {n * 20000} addresses. Every address needs a "
            f"depot, and the sum of the squared distances should be small."
        ),
        (
            f"A laboratory has two measurements on each of {n * 20} cells, of {k} kinds. The kinds "
            f"form tilted ovals that overlap, and some are far denser than others. It wants to "
            f"know how sure each label is."
        ),
        (
            f"A museum has measured {k + 10} features of {n} fossils. It wants to see families, "
            f"and the subfamilies inside them."
        ),
        (
            f"A ranger has {n * 20} sightings of deer on a map. They lie thickly along an unknown "
            f"number of winding valleys, with scattered strays between them that belong to no herd."
        ),
    ]
    reasons = [
        (
            "That sum is the SSE, and k-means has a cost that is linear in the rows. A tree would "
            "need far too much memory."
        ),
        (
            "A mixture gives each kind its own ellipse, and each cell its responsibilities. No one "
            "radius would serve DBSCAN, since the groups touch and differ in density."
        ),
        (
            "One tree gives nested groups at every level, and the table is small enough for all "
            "its distances."
        ),
        (
            "DBSCAN follows any shape, finds the number of clusters itself, and calls the strays "
            "noise."
        ),
    ]
    return Variant(
        jobs[which],
        [
            Choice(
                "Which method fits the job best?", list(options)[which], options, [reasons[which]]
            )
        ],
    )
