"""The case of the shop's customers."""

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    listed,
    question,
    require,
    table,
    term,
    vector,
)


@question("From invoices to one row", section="one-row-for-each-customer", aims=["Turn a table"])
def one_row(rng: np.random.Generator) -> Variant:
    days = np.sort(rng.choice(np.arange(1, 30), 6, replace=False))
    amounts = 5 * rng.choice(np.arange(4, 60), 6, replace=False)
    who = np.array([*rng.permutation(["17", "17", "17", "42", "none"]), "17"])
    own = np.flatnonzero(who[:5] == "17")
    amounts[5] = -amounts[rng.choice(own[:2])]
    spend, last = amounts[who == "17"].sum(), days[own[-1]]
    total = Number(
        "What has customer 17 spent, in pounds?",
        spend,
        slips={
            "Dropping the cancellation leaves in the order that it undid.": amounts[own].sum(),
            "An invoice with no customer cannot be given to anyone.": (
                spend + amounts[who == "none"][0]
            ),
        },
        steps=[
            (
                f"Add her invoices, with the cancellation: {listed(amounts[who == '17'])} come to "
                f"£{spend}."
            )
        ],
    )
    recency = Number(
        "On 30 June, how many days is it since she last bought something?",
        30 - last,
        slips={"A cancellation is not a purchase.": 30 - days[5]},
        steps=[f"Her last purchase was on {last} June, which is {30 - last} days before."],
    )
    rows = [(f"{'C' * (i == 5)}{501 + i}", who[i], f"{days[i]} June", amounts[i]) for i in range(6)]
    return Variant(
        "An invoice whose number starts with C cancels an earlier one."
        + table(["invoice", "customer", "date", "pounds"], rows),
        [total, recency],
    )


@question("A category in a distance", section="should-country-be-a-column", aims=["See how skewed"])
def category(rng: np.random.Generator) -> Variant:
    percent, sd = int(rng.integers(1, 13)), int(rng.integers(10, 17)) / 10
    spend, times = 50 * int(rng.integers(1, 12)), int(rng.choice([3, 5, 10, 20]))
    p = percent / 100
    abroad, logged = (p * (1 - p)) ** -0.5, np.log(times) / sd
    by_spend = Number(
        (
            f"Two customers differ only in their spend, £{spend} and £{spend * times}. How far "
            f"apart are they?"
        ),
        logged,
        places=2,
        slips={
            "Divide by the column's standard deviation.": np.log(times),
            "Take logarithms first.": spend * (times - 1) / sd,
        },
        steps=[
            rf"On the logarithmic scale only the ratio counts: $(\ln {times})/{sd} = {logged:.2f}$."
        ],
    )
    by_country = Number(
        (
            r"Two others differ only in that one is abroad. How far apart are they? A 0/1 column "
            r"with a share $s$ of ones has the standard deviation $\sqrt{s(1 - s)}$."
        ),
        abroad,
        places=1,
        slips={"That is before standardising.": 1, "That is the squared distance.": abroad**2},
        steps=[
            (
                rf"They are $1/\sqrt{{{p} \times {1 - p:.2f}}} = {abroad:.1f}$ apart. The rarer a "
                rf"category, the more it outweighs any difference in behaviour."
            )
        ],
    )
    return Variant(
        (
            f"A pipeline standardises every column before k-means. One column is the natural "
            f"logarithm of the spend. Its standard deviation is {sd}. Another is 1 for the "
            f"{percent}% of customers who are abroad, and 0 for the rest."
        ),
        [by_spend, by_country],
    )


@question(
    "Natural, stable or useful?",
    kind="fault",
    minutes=4,
    section="are-they-useful",
    aims=["Ask three"],
)
def three_questions(rng: np.random.Generator) -> Variant:
    claims = ["natural", "stable", "useful"]
    options = {
        "That they are natural groups.": (
            "The silhouette is clearly above that of a table with no groups."
        ),
        "That they are stable.": "Resampled rows give nearly the same segments.",
        "That they are useful.": (
            "They foretell the next quarter clearly better than the simple rule does."
        ),
    }
    which = rng.integers(3)
    null, rule = int(rng.integers(28, 40)), int(rng.integers(55, 68))
    width = null + int(rng.integers(-1, 2) if which == 0 else rng.integers(14, 25))
    agreement = int(rng.integers(35, 55) if which == 1 else rng.integers(90, 99))
    auc = int(rng.integers(49, 53) if which == 2 else rule + rng.integers(9, 16))
    rows = [
        ("mean silhouette width", width),
        ("the same, for one cloud with these columns' shapes", null),
        ("adjusted Rand index with resampled rows", agreement),
        ("AUC for buying next quarter, by segment", auc),
        ("the same, by a simple rule", rule),
    ]
    reasons = [
        "One cloud with no groups scores as well, so the segments are slices of a continuum.",
        "Resampled rows give quite different segments.",
        "An AUC near ½ foretells nothing about the next quarter, and a simple rule does better.",
    ]
    part = Choice(
        "Which claim do these figures fail to support?",
        list(options)[which],
        options,
        [
            (
                f"{reasons[which]} They can still be "
                f"{listed(c for c in claims if c != claims[which])}: those are separate questions."
            )
        ],
    )
    return Variant(
        "An analyst has cut a shop's customers into segments."
        + table(["check", "result"], [(name, f"{value / 100:.2f}") for name, value in rows]),
        [part],
    )


@question(
    "A new customer's segment",
    minutes=6,
    section="assigning-new-customers",
    aims=["Describe segments"],
)
def newcomer(rng: np.random.Generator) -> Variant:
    centroids = (
        np.array([[-1, 1.2], [1, -0.9], [-0.3, -0.2]])[rng.permutation(3)]
        + rng.integers(-2, 3, (3, 2)) / 10
    )
    centroids, days, pounds = (
        centroids.round(1),
        int(rng.integers(3, 300)),
        10 * int(np.exp(rng.uniform(2, 6))),
    )
    z = (np.log([days, pounds]) - [4, 6.5]) / [1.4, 1.2]
    squares, j = ((centroids - z) ** 2).sum(axis=1), int(rng.integers(3))
    require(np.sort(squares)[1] - squares.min() > 0.3)
    segment = Choice(
        (
            f"A new customer last bought {days} days ago, and has spent £{pounds}. Which segment "
            f"is hers?"
        ),
        "ABC"[squares.argmin()],
        {
            name: (
                f"Its squared distance from her is {d:.2f}. Put her on the scale of the old "
                f"customers, and then find the nearest centroid."
            )
            for name, d in zip("ABC", squares, strict=True)
        },
        [
            (
                f"Take her logarithms, and standardise with the *old* means and standard "
                f"deviations: ${vector(z.round(2))}$."
            ),
            f"Her squared distances from A, B and C are {listed(squares.round(2))}.",
        ],
        ordered=True,
    )
    typical = np.exp(6.5 + 1.2 * centroids[j, 1])
    spend = Number(
        f"What spend, in pounds, does the centroid of {'ABC'[j]} stand for?",
        typical,
        places=0,
        slips={
            "That is a logarithm. Raise $e$ to it.": np.log(typical),
            "Multiply by the standard deviation before you add the mean.": np.exp(
                6.5 + centroids[j, 1]
            ),
        },
        steps=[
            (
                rf"Undo the steps in reverse: $\exp(6.5 + 1.2 \times {term(centroids[j, 1])})$ is "
                rf"£{typical:.0f}. That is a geometric mean, which is below the segment's ordinary "
                rf"mean."
            )
        ],
    )
    rows = [
        ("mean", 4, 6.5),
        ("standard deviation", 1.4, 1.2),
        *((f"centroid {name}", *c) for name, c in zip("ABC", centroids, strict=True)),
    ]
    return Variant(
        (
            "A pipeline takes natural logarithms, standardises them, and runs k-means. The "
            "centroids are on the standardised scale."
        )
        + table(["", "ln days", "ln pounds"], rows),
        [segment, spend],
    )
