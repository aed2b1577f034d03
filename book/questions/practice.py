"""PCA in practice."""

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
    term,
    vector,
)

import mlcourse as ml


@question(
    "Should the columns be standardised?",
    kind="fault",
    minutes=4,
    section="centring-and-scaling",
    aims=["Decide whether"],
)
def scaling(rng: np.random.Generator) -> Variant:
    options = {
        (
            "Yes: the units differ, and one column's numbers would swamp the rest."
        ): "These columns share a unit, so their sizes can be compared.",
        "No: they share a unit, and scaling would magnify a column of noise.": (
            "That is so only if they share a unit, and one of them varies no more than its error."
        ),
        (
            "It hardly matters: their spreads are already alike."
        ): "One standard deviation is many times another.",
    }
    which = rng.integers(3)
    names, sds, note = [
        (
            ["mass (g)", "wing (cm)", "age (years)"],
            rng.uniform([30, 4, 2], [90, 9, 5]),
            "Each is measured accurately.",
        ),
        (
            ["red (mV)", "green (mV)", "blue (mV)"],
            rng.uniform([20, 10, 1.9], [60, 40, 2.1]),
            "Each reading has an error of about 2 mV.",
        ),
        (
            ["maths (%)", "physics (%)", "French (%)"],
            rng.uniform(13, 15, 3) * rng.uniform(0.7, 1.3),
            "All three papers were marked out of a hundred.",
        ),
    ][which]
    order = rng.permutation(3)
    names, sds = [names[i] for i in order], sds[order].round(1)
    shares = sds**2 / np.sum(sds**2)
    asked = int(sds.argmax())
    share = Number(
        f"What share of the unscaled table's total variance lies in the column “{names[asked]}”?",
        shares[asked],
        places=3,
        unit="proportion",
        slips={"Square the standard deviations first.": sds[asked] / sds.sum()},
        steps=[
            (
                rf"The variances are {listed((sds**2).round(2))}, so its share is "
                rf"${sds[asked] ** 2:.2f}/{np.sum(sds**2):.2f} = {shares[asked]:.3f}$."
            )
        ],
    )
    reasons = [
        (
            "Grams, centimetres and years cannot be compared. Unscaled, PC1 would be little more "
            "than the mass, for no reason but its unit."
        ),
        (
            "The blue column varies no more than its error. Standardising would give that noise a "
            "third of the total variance."
        ),
        "Each column already holds about a third of the variance, so standardising changes little.",
    ]
    verdict = Choice(
        "Should the columns be standardised before PCA?",
        list(options)[which],
        options,
        [reasons[which]],
    )
    return Variant(
        f"A table has three columns. {note}"
        + table(["column", "standard deviation"], zip(names, sds, strict=True)),
        [share, verdict],
    )


@question(
    "Reading a scree plot",
    kind="output",
    section="how-many-components-to-keep",
    aims=["Decide whether", "Measure the variance", "Choose the number"],
)
def scree(rng: np.random.Generator) -> Variant:
    tie = int(rng.integers(3))
    drops = np.where(np.arange(7) == tie, 0.97, rng.uniform(0.45, 0.75, 7))
    X = rng.normal(size=(400, 8)) * np.sqrt(np.cumprod([1, *drops]))
    pve = (100 * ml.fit_pca(X).pve.to_numpy()).round()
    total, target = pve.cumsum(), int(rng.choice([60, 70, 80, 90, 95]))
    ratios = pve[1:4] / pve[:3]
    require(
        total[-1] == 100
        and target not in total
        and ratios[tie] > 0.92
        and np.sort(ratios)[1] < 0.72
    )
    gaps = -np.diff(pve[:4])
    require(np.delete(gaps, tie).min() > 2 * gaps[tie], "a gap that is clearly the smallest")
    kept = int(np.sum(total < target)) + 1

    def draw(ax: Axes) -> None:
        ax.bar_label(ax.bar(range(1, 9), pve))
        ax.set(
            xlabel="component",
            ylabel="variance explained (%)",
            xticks=range(1, 9),
            ylim=(0, pve[0] * 1.12),
        )

    enough = Number(
        f"How many components are needed to explain at least {target}% of the variance?",
        kept,
        slips={"Those fall just short. Take one more.": kept - 1},
        steps=[f"The running totals are {listed(total[:kept])}, so it takes {kept}."],
    )
    pairs = [f"PC{m} and PC{m + 1}" for m in (1, 2, 3)]
    unstable = Choice(
        "Of these pairs, whose loadings are most likely to mix in a new sample?",
        pairs[tie],
        dict.fromkeys(
            pairs, "These two have clearly different variances, which holds their directions apart."
        ),
        [
            (
                f"{pairs[tie]} nearly tie, at {pve[tie]:g}% and {pve[tie + 1]:g}%. Their plane is "
                f"well determined, but not the two directions within it."
            )
        ],
        ordered=True,
    )
    return Variant(
        "This is the scree plot of a table with 400 rows and 8 columns.",
        [enough, unstable],
        Figure(f"A bar for each component. In order, they explain {listed(pve)} per cent.", draw),
    )


@question("Rebuilding an entry", minutes=4, section="reconstruction", aims=["Measure the variance"])
def reconstruction(rng: np.random.Generator) -> Variant:
    z = rng.integers(-25, 26, 2) / 10
    phi = rng.choice([-0.6, -0.4, -0.2, 0.3, 0.5, 0.7], 2, replace=False)
    mean, sd = int(rng.integers(60, 80)), int(rng.integers(8, 15))
    scaled = z @ phi
    part = Number(
        "What weight, in kg, do the first two components rebuild for her?",
        mean + sd * scaled,
        places=1,
        slips={
            "That is in standard deviations from the mean. Undo the standardising.": scaled,
            "Multiply by the standard deviation before you add the mean.": mean + scaled,
            "That uses only the first component.": mean + sd * z[0] * phi[0],
        },
        steps=[
            (
                rf"On the standard scale it is ${z[0]:g} \times {term(phi[0])} + {term(z[1])} "
                rf"\times {term(phi[1])} = {scaled:.2f}$."
            ),
            (
                rf"In kg it is ${mean} + {sd} \times {term(round(scaled, 2))} = "
                rf"{mean + sd * scaled:.1f}$."
            ),
        ],
    )
    text = (
        f"PCA was run on standardised body measurements. Weight has the mean {mean} kg and the "
        f"standard deviation {sd} kg, and its loadings on PC1 and PC2 are ${vector(phi)}$. One "
        f"woman's scores are ${vector(z)}$."
    )
    return Variant(text, [part])


@question(
    "Principal components regression",
    kind="output",
    section="principal-components-regression",
    aims=["Choose the number", "Derive principal"],
)
def regression(rng: np.random.Generator) -> Variant:
    last = int(rng.integers(2, 6))
    Z = rng.normal(size=(60, 6)) * [6, 4, 2.5, 1.6, 1, 0.6]
    X = Z @ np.linalg.qr(rng.normal(size=(6, 6)))[0]
    pca = ml.fit_pca(X)
    scores = np.column_stack([np.ones(60), pca.scores])
    y = (
        scores[:, 1] * rng.uniform(0.2, 0.5)
        + scores[:, last] * rng.uniform(1.5, 3)
        + rng.normal(size=60)
    )
    errors = []
    for m in range(1, 7):
        hat = scores[:, : m + 1] @ np.linalg.pinv(scores[:, : m + 1])
        errors.append(round(np.mean(((y - hat @ y) / (1 - hat.diagonal())) ** 2), 2))
    require(last > 2 or rng.random() < 0.2)
    require(min(errors) == errors[last - 1] < min(errors[last:]))
    gamma, phi = np.linalg.lstsq(scores, y)[0][1:].round(1), pca.loadings.to_numpy()[0].round(1)
    chosen = Number(
        "How many components should the regression use?",
        last,
        slips={
            (
                "More components always fit the training rows better, but the cross-validated "
                "error has risen again."
            ): 6
        },
        steps=[
            (
                f"The cross-validated error is lowest with {last}. The signal lies mainly in "
                f"PC{last}, so stopping earlier because the variance is small would have missed it."
            )
        ],
    )
    beta = gamma[:2] @ phi[:2]
    require(abs(beta) > 0.025)
    slope = Number(
        "If just two components were used, what would be the slope on the original column $x_1$?",
        beta,
        places=2,
        slips={"That leaves out the second component.": gamma[0] * phi[0]},
        steps=[
            r"Each score is a sum over the columns, so $\beta_1 = \sum_m \gamma_m\phi_{1m}$.",
            (
                rf"That is ${gamma[0]:zg} \times {term(phi[0])} + {term(gamma[1])} \times "
                rf"{term(phi[1])} = {beta:z.2f}$."
            ),
        ],
    )
    rows = [(m + 1, f"{gamma[m]:z.1f}", f"{phi[m]:z.1f}", f"{errors[m]:.2f}") for m in range(6)]
    text = (
        "An outcome is regressed on the components of six centred columns. The last column is the "
        "cross-validated error with the first $m$ components."
    )
    return Variant(
        text + table(["$m$", r"slope $\gamma_m$", "loading of $x_1$", "CV error"], rows),
        [chosen, slope],
    )
