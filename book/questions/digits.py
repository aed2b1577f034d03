"""The lab on handwritten digits."""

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
)


@question(
    "A component as a picture",
    kind="output",
    minutes=4,
    section="components-as-pictures",
    aims=["Read components"],
)
def picture(rng: np.random.Generator) -> Variant:
    masks = {
        "top": np.s_[:2, :],
        "bottom": np.s_[2:, :],
        "left": np.s_[:, :2],
        "right": np.s_[:, 2:],
    }
    plus, sign = str(rng.choice(list(masks))), int(rng.choice([-1, 1]))
    loadings = -np.ones((4, 4))
    loadings[masks[plus]] = 1
    loadings = loadings * rng.uniform(0.5, 1.5, (4, 4))
    loadings, score = (
        (loadings / np.linalg.norm(loadings)).round(2),
        sign * int(rng.integers(8, 20)),
    )
    inked = next(name for name, mask in masks.items() if (sign * loadings[mask] > 0).all())

    def draw(ax: Axes) -> None:
        ax.imshow(loadings, cmap="RdBu_r", vmin=-0.9, vmax=0.9)
        for (i, j), value in np.ndenumerate(loadings):
            ax.text(j, i, f"{value:+.2f}".replace("-", "−"), ha="center", va="center")
        ax.set_axis_off()

    mean = int(rng.integers(7, 10))
    value = mean + score * loadings[0, 0]
    where = Choice(
        "Where does this component say that the picture has more ink than the mean picture?",
        f"In the {inked} half",
        {
            f"In the {name} half": (
                "A pixel gains ink where the score and its loading have the same sign."
            )
            for name in masks
        },
        [
            (
                f"The component adds the score times each loading. The score is "
                f"{'positive' if sign > 0 else 'negative'}, so ink is added where the loadings are "
                f"{'positive' if sign > 0 else 'negative'} too: the {inked} half."
            )
        ],
        ordered=True,
    )
    pixel = Number(
        (
            f"The top left pixel has the mean {mean}. What is its value, rebuilt from this "
            f"component alone?"
        ),
        value,
        places=1,
        slips={"Add the mean picture back.": value - mean},
        steps=[rf"${mean} + {term(score)} \times {term(loadings[0, 0])} = {value:.1f}$."],
    )
    text = (
        f"Each row of a table is a picture of 4 × 4 pixels, and a larger value means more ink. "
        f"These are the loadings of PC1, on which one picture scores ${score}$."
    )
    return Variant(
        text,
        [where, pixel],
        Figure(
            f"The loadings, row by row: {'; '.join(listed(row) for row in loadings)}.",
            draw,
            (3, 2.4),
        ),
    )


@question(
    "How many components remove the most noise?", section="removing-noise", aims=["Remove noise"]
)
def denoising(rng: np.random.Generator) -> Variant:
    signal = np.sort(rng.choice([1, 2, 3, 5, 7, 10, 14, 20, 30, 45, 60], 7, replace=False))[::-1]
    noise = int(rng.choice([4, 6, 8, 12, 16, 25]))
    kept = int(np.sum(signal > noise))
    require(1 < kept < 7)
    error = kept * noise + signal[kept:].sum()
    count = Number(
        "How many components should be kept, to come closest to the clean rows?",
        kept,
        slips={"Every variance shown includes the noise. Take it off before you compare.": 7},
        steps=[
            (
                f"Keeping a component lets in noise of {noise}. Dropping it loses its clean "
                f"variance, which is the one shown less {noise}."
            ),
            f"So keep those above {2 * noise}: there are {kept}.",
        ],
    )
    least = Number(
        (
            "With the best number kept, what is the mean squared distance from a rebuilt row to "
            "its clean row?"
        ),
        error,
        slips={
            "The noise along the components that are kept stays in.": signal[kept:].sum(),
            "The signal in the components that are dropped is lost.": kept * noise,
        },
        steps=[
            (
                rf"Each component that is kept costs the noise, and each that is dropped costs its "
                rf"clean variance. That makes ${kept} \times {noise} + "
                rf"{' + '.join(map(str, signal[kept:]))} = {error}$."
            )
        ],
    )
    return Variant(
        (
            f"Independent noise of variance {noise} is added to every entry of a table with "
            f"seven columns and very many rows. "
            f"The components of the *noisy* table have the variances {listed(signal + noise)}."
        ),
        [count, least],
    )


@question(
    "When to stop filling in",
    kind="output",
    minutes=2,
    section="filling-in-missing-pixels",
    aims=["Fill in"],
)
def filling_in(rng: np.random.Generator) -> Variant:
    rank = int(rng.integers(1, 5))
    X = rng.normal(size=(40, rank)) @ rng.normal(size=(rank, 12)) + rng.normal(0, 0.6, (40, 12))
    hidden, rows = rng.random(X.shape) < 0.2, []
    for M in (1, 2, 3, 4):
        guess = np.where(hidden, 0, X)
        for _ in range(15):
            U, s, Vt = np.linalg.svd(guess, full_matrices=False)
            rebuilt = U[:, :M] * s[:M] @ Vt[:M]
            guess = np.where(hidden, rebuilt, X)
        rows.append(
            (M, *(f"{np.mean((rebuilt - X)[part] ** 2):.2f}" for part in (~hidden, hidden)))
        )
    errors = np.array([float(row[2]) for row in rows])
    require(np.sort(errors)[1] - errors.min() > 0.03)
    best = int(errors.argmin()) + 1
    part = Choice(
        "How many components should be used to fill in real gaps?",
        str(best),
        {
            str(M): (
                f"It fills the hidden entries with an error of {error}. The error on the visible "
                f"ones falls with every component, and so cannot choose."
            )
            for M, _, error in rows
        },
        [f"Only the hidden entries test the filling in. Their error is lowest with {best}."],
        ordered=True,
    )
    text = (
        "To tune iterated PCA, a fifth of a table's known entries were hidden, and then filled in. "
        "These are the mean squared errors of the final reconstruction."
    )
    return Variant(text + table(["components", "visible entries", "hidden entries"], rows), [part])


@question(
    "What a t-SNE map can show",
    kind="fault",
    minutes=2,
    section="what-the-islands-do-not-show",
    aims=["Say what a t-SNE"],
)
def islands(rng: np.random.Generator) -> Variant:
    options = {
        (
            "Unsafe: the map does not keep how spread out a group is."
        ): "The claim says nothing about a group's spread.",
        "Unsafe: the map does not keep long distances.": (
            "The claim does not compare the gaps between groups."
        ),
        "Reasonable: that is what the map tries to keep.": (
            "The map tries to keep only which rows are near neighbours."
        ),
    }
    which = rng.integers(3)
    a, b, c = rng.choice(10, 3, replace=False)
    times = int(rng.integers(2, 6))
    n = 100 * int(rng.integers(8, 40))
    claims = [
        (
            f"The island of {a}s is {times} times as wide as the island of {b}s, so people write "
            f"their {a}s in more varied ways."
        ),
        (
            f"The {a}s lie {times} times as far from the {b}s as from the {c}s, so they are much "
            f"less like the {b}s."
        ),
        (
            f"A handful of the {a}s lie deep inside the island of {b}s, so those few probably look "
            f"like some of the {b}s."
        ),
    ]
    reasons = [
        (
            "t-SNE adapts its scale to each row's neighbourhood, so it swells tight groups and "
            "shrinks loose ones."
        ),
        (
            "t-SNE pays almost nothing for misplacing rows that are far apart, so the gaps change "
            "from run to run."
        ),
        (
            "This is a claim about near neighbours, which t-SNE keeps. It is still worth looking "
            "at those pictures."
        ),
    ]
    text = f"A colleague draws a t-SNE map of {n} handwritten digits, and says: “{claims[which]}”"
    return Variant(
        text,
        [Choice("What do you make of the claim?", list(options)[which], options, [reasons[which]])],
    )
