"""The lab on arrests."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from question_bank import (
    Choice,
    Figure,
    Number,
    Variant,
    listed,
    printed,
    question,
    require,
    vector,
)

import mlcourse as ml

arrests = cache(ml.datasets.load_usarrests)


@question(
    "Reading a biplot", kind="output", minutes=4, section="the-biplot", aims=["Read a biplot"]
)
def biplot(rng: np.random.Generator) -> Variant:
    states = arrests().sample(35, random_state=rng)
    pca = ml.fit_pca(states, scale=True)
    scores = pca.scores.to_numpy()[:, :2].round(1)
    loadings = pca.loadings.to_numpy()[:, :2].round(2)
    arrows, j = 3 * loadings, int(rng.integers(4))
    require(np.diff(np.sort(arrows[:, 1])).min() > 0.45, "room for the arrows' names")
    column, misleading = states.columns[j], rng.random() < 0.5
    for picks in rng.permuted(np.tile(np.arange(35), (300, 1)), axis=1)[:, :4]:
        points = scores[picks]
        along = points @ loadings[j]
        best = int(along.argmax())
        apart = np.linalg.norm(np.vstack([arrows, points])[:, None] - points, axis=2)
        clear = np.diff(np.sort(along))[-1] > 0.35 and np.sort(apart, axis=0)[1].min() > 0.9
        # In about half of the variants, the state nearest to the arrow's tip is the wrong answer.
        if clear and (apart[j].argmin() != best) == misleading:
            break
    else:
        require(False, "four states that stand apart")
    require(states[column].iloc[picks].argmax() == best)
    names = list(states.index[picks])

    def draw(ax: Axes) -> None:
        ax.scatter(scores[:, 0], scores[:, 1], s=8, color=ml.plots.MUTED, alpha=0.5)
        ax.scatter(*points.T, color=ml.plots.INK)
        for letter, point in zip("ABCD", points, strict=True):
            ax.annotate(letter, point, (-11, 3), textcoords="offset points", weight="bold")
        for name, tip in zip(states.columns, arrows, strict=True):
            ax.arrow(
                0, 0, *tip, color=ml.plots.COLORS[1], head_width=0.12, length_includes_head=True
            )
            ax.annotate(name, tip, (3, 0), textcoords="offset points", va="center")
        ax.set(xlabel="PC1", ylabel="PC2", xlim=(-4, 4), ylim=(-3.2, 3.2), aspect="equal")

    part = Choice(
        f"Which state does the biplot suggest has the highest `{column}`?",
        "ABCD"[best],
        {
            letter: (
                f"Drop each state at right angles onto the line of the arrow. This one suggests "
                f"a standardised value of ${value:z.1f}$, and another lands further along. "
                f"Nearness to the tip does not count."
            )
            for letter, value in zip("ABCD", along, strict=True)
        },
        [
            (
                f"A standardised value is about the dot product of the state's scores with the "
                f"column's loadings. For A to D that gives {listed(along.round(1))}. The highest "
                f"is {'ABCD'[best]}, which is {names[best]}."
            )
        ],
        ordered=True,
    )
    alt = (
        f"A biplot. The loadings of {column} are {vector(loadings[j])}. The scores of the states "
        f"are "
        f"{listed(f'{name} {vector(point)}' for name, point in zip('ABCD', points, strict=True))}."
    )
    return Variant(
        "This is a biplot of 35 states' standardised figures, with four of the states marked.",
        [part],
        Figure(alt, draw, (4.6, 3.7)),
    )


@question(
    "Naming a component",
    kind="output",
    section="name-the-components",
    aims=["Run PCA", "Name components", "Use the proportion"],
)
def naming(rng: np.random.Generator) -> Variant:
    subjects = np.array(["algebra", "physics", "French", "history"])
    contrasts = {
        "Sciences against arts": [1, 1, -1, -1],
        "Algebra and French against physics and history": [1, -1, 1, -1],
        "Overall ability": [1, 1, 1, 1],
    }
    order = rng.permutation(3)
    strengths = np.array([rng.uniform(9, 12), rng.uniform(4.5, 6), 1.5])
    X = (rng.normal(size=(200, 3)) * strengths) @ np.array(list(contrasts.values()))[
        order
    ] + rng.normal(0, 2, (200, 4))
    pca = ml.fit_pca(X, scale=True)
    loadings = (pca.loadings.to_numpy()[:, :3] * rng.choice([-1, 1], 3)).round(2)
    m = int(rng.integers(2))
    require(abs(loadings).min() > 0.3)
    right, z = list(contrasts)[order[m]], rng.integers(-20, 21, 4) / 10
    require(z[:2].any() and abs(z[2:]).sum() > 0.5)
    name = Choice(
        f"What is the best name for PC{m + 1}?",
        right,
        {
            text: (
                f"That would need the signs {' '.join('+' if s > 0 else '−' for s in signs)}, or "
                f"all of them reversed."
            )
            for text, signs in contrasts.items()
        },
        [
            (
                f"Its loadings are about equal in size, with the signs "
                f"{' '.join('+' if s > 0 else '−' for s in loadings[:, m])}. The overall sign is "
                f"arbitrary, so only which subjects agree matters."
            )
        ],
    )
    share = float(z[:2] @ z[:2] / (z @ z))
    shown = Number(
        (
            f"One pupil's four scores are ${vector(z)}$. What share of her squared distance from "
            f"the centre does a plot of PC1 and PC2 show?"
        ),
        share,
        places=2,
        unit="proportion",
        slips={
            "Square the scores before you add them.": abs(z[:2]).sum() / abs(z).sum(),
            "That is the share that the plot leaves out.": 1 - share,
        },
        steps=[
            (
                f"It is ${z[:2] @ z[:2]:.2f}/{z @ z:.2f} = {share:.2f}$. The PVE is such a share "
                f"for all the rows together, and one row may fare much better or worse."
            )
        ],
    )
    output = printed(pd.DataFrame(loadings, subjects, ["PC1", "PC2", "PC3"]))
    return Variant(
        "PCA of 200 pupils' standardised marks gave these loadings." + output, [name, shown]
    )


@question(
    "Does one wrong number matter?",
    kind="output",
    minutes=4,
    section="does-one-wrong-number-matter",
    aims=["Test whether"],
)
def one_error(rng: np.random.Generator) -> Variant:
    options = {
        "Nothing of substance has changed.": (
            "Compare the sizes of the loadings, and which columns share a sign."
        ),
        "The components have changed, so the first reading was an artefact.": (
            "Once any column that has flipped is flipped back, the loadings agree closely."
        ),
        "PC2 has been reversed, so its old reading is now false.": (
            "The sign of a component is arbitrary, so a reversal alone changes no reading."
        ),
    }
    right = arrests().sample(30, random_state=rng).astype(float)
    wrong, serious = right.copy(), bool(rng.random() < 0.6)
    column = str(rng.choice(right.columns))
    wrong.loc[wrong.index[0], column] *= 10 if serious else 1.1
    before, after = (
        ml.fit_pca(t, scale=True).loadings.iloc[:, :2].round(2) for t in (wrong, right)
    )
    flips = np.sign((before * after).sum())
    change = float(abs(before - after * flips).max().max())
    require(change > 0.3 if serious else change < 0.04)
    after = after * flips * [1, -1]
    verdict = "enough to change the reading" if serious else "too little to change the reading"
    step = (
        f"PC2 has come out with the opposite sign, which means nothing. With that undone, the "
        f"largest change in a loading is {change:.2f}, "
        f"{verdict}."
    )
    part = Choice("What has the correction done?", list(options)[serious], options, [step])
    text = (
        f"An analyst corrects one state's `{column}` in a table of 30 states, and runs the PCA "
        f"again."
    )
    return Variant(
        text + printed(pd.concat({"before": before, "after": after}, axis=1) + 0), [part]
    )
