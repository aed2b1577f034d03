"""Learning without labels."""

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    question,
    require,
    table,
)


@question(
    "What kind of problem is it?",
    minutes=3,
    section="with-and-without-an-outcome",
    aims=["Tell a supervised", "Say why"],
)
def kind_of_problem(rng: np.random.Generator) -> Variant:
    options = {
        "Supervised: there is an outcome to predict.": (
            "Nobody has recorded an outcome against which a prediction could be checked."
        ),
        "Unsupervised: it seeks groups of rows.": (
            "That is when the aim is to sort the rows into kinds that nobody has named yet."
        ),
        "Unsupervised: it seeks fewer columns.": (
            "That is when the aim is a few summary numbers for each row."
        ),
    }
    which, n, p = rng.integers(3), 50 * int(rng.integers(2, 30)), int(rng.integers(6, 60))
    owner, rows = [("A clinic", "patients"), ("A farm", "cows"), ("An airline", "engines")][
        rng.integers(3)
    ]
    aim = [
        (
            f"It has also recorded which of them had trouble within a year, and wants to foresee "
            f"that for new {rows}."
        ),
        f"It suspects that the {rows} are of a few distinct types, and wants to find them.",
        "It wants two or three scores that sum up each one's measurements.",
    ][which]
    reasons = [
        "Trouble within a year is an outcome, known for past rows and wanted for new ones.",
        "There is no outcome, and the types are unknown. That is clustering.",
        "There is no outcome, and each row is to get a few new columns. That is the job of PCA.",
    ]
    kind = Choice("What kind of problem is this?", list(options)[which], options, [reasons[which]])
    plots = Number(
        "How many different scatterplots could be drawn from pairs of the measurements?",
        p * (p - 1) // 2,
        slips={
            "That counts each pair twice, once each way round.": p * (p - 1),
            "A measurement is not plotted against itself.": p * (p + 1) // 2,
        },
        steps=[
            (
                rf"There are ${p} \times {p - 1}/2 = {p * (p - 1) // 2}$ pairs, and each plot "
                rf"ignores the other {p - 2} measurements."
            )
        ],
    )
    return Variant(f"{owner} has {p} measurements on each of {n} {rows}. {aim}", [kind, plots])


@question(
    "Judge by the larger goal",
    kind="fault",
    minutes=4,
    section="judge-by-the-larger-goal",
    aims=["Judge a result"],
)
def larger_goal(rng: np.random.Generator) -> Variant:
    names, base = ["A", "B", "C"], int(rng.integers(20, 40))
    tightness = rng.choice(np.arange(20, 70), 3, replace=False) / 100
    past = base + rng.choice(np.arange(8, 25), 3, replace=False)
    fresh = base + rng.choice([-9, -7, -5, -3, 3, 5, 8], 3, replace=False)
    require(tightness.argmax() != fresh.argmax() and past.argmax() != fresh.argmax())
    require(fresh.max() < base or rng.random() < 0.4)
    right = names[fresh.argmax()] if fresh.max() > base else "None of them"
    options = {
        name: (
            f"On fresh data it scores {score}%. That is the column to compare, with the others and "
            f"with the simple rule."
        )
        for name, score in zip(names, fresh, strict=True)
    }
    options["None of them"] = "One of them beats the simple rule on fresh data."
    part = Choice(
        "Which clustering should the shop use?",
        right,
        options,
        [
            (
                "Tight clusters are not the goal, and a score on the data that made the clusters "
                "flatters them. Judge on the next month."
            ),
            (
                f"There the best is {names[fresh.argmax()]}, with {fresh.max()}%, against the "
                f"simple rule's {base}%."
            ),
        ],
        ordered=True,
    )
    text = (
        f"A shop clusters its customers in three ways, in order to recommend products. The table "
        f"scores how tight the clusters are, where higher is tighter. It also gives the share of "
        f"recommendations that were bought, in the month that was clustered and "
        f"in the next. Recommending the best-seller to everyone scored {base}% in the next month. "
        f"The shop is so large that chance can be ignored."
    )
    rows = [
        (name, f"{t:.2f}", f"{a}%", f"{b}%")
        for name, t, a, b in zip(names, tightness, past, fresh, strict=True)
    ]
    return Variant(text + table(["", "tightness", "same month", "next month"], rows), [part])
