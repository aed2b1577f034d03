"""The case of the bank's calls."""

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    printed,
    question,
    require,
)

import mlcourse as ml


@question(
    "What the pipeline makes",
    minutes=4,
    section="give-each-column-its-shape",
    aims=["Put categories"],
)
def columns(rng: np.random.Generator) -> Variant:
    jobs = int(rng.integers(6, 14))
    schooling = int(rng.integers(3, 7))
    knots = int(rng.integers(3, 8))
    slope, balance = int(rng.integers(5, 40)) / 100, 100 * int(rng.integers(1, 9))
    times = int(rng.choice([2, 3, 5, 10]))
    code = f"""make_column_transformer(
  (OneHotEncoder(), ["job", "education"]),
  (SplineTransformer(n_knots={knots}), ["age"]),
  (FunctionTransformer(np.log), ["balance"]))"""
    total = jobs + schooling + knots + 2 + 1
    count = Number(
        "A cubic spline with $m$ knots makes $m + 2$ columns. How many columns does the model see?",
        total,
        slips={
            "By default, `OneHotEncoder` keeps a column for every level.": total - 2,
            "The logarithm of the balance is a column too.": total - 1,
        },
        steps=[
            (
                f"${jobs} + {schooling}$ one-hot columns, ${knots + 2}$ for age and 1 for the "
                f"balance make {total}."
            )
        ],
    )
    factor = times**slope
    effect = Number(
        (
            f"The last column's coefficient is {slope}. By what factor are the odds multiplied "
            f"when the balance goes from €{balance} to €{balance * times}?"
        ),
        factor,
        places=2,
        slips={
            "That is the factor when the *logarithm* rises by 1.": np.exp(slope),
            "That is the change in the log odds.": slope * np.log(times),
        },
        steps=[
            rf"The logarithm rises by $\ln {times}$, wherever the balance starts.",
            rf"So the odds are multiplied by $e^{{{slope} \ln {times}}} = {factor:.2f}$.",
        ],
    )
    return Variant(
        (
            f"`job` has {jobs} levels, `education` has {schooling}, and every balance is positive. "
            f"A logistic regression follows this step."
        )
        + printed(code),
        [count, effect],
    )


@question(
    "Will it work on Monday?",
    kind="fault",
    minutes=4,
    section="monday-morning",
    aims=["Ask of each"],
)
def monday(rng: np.random.Generator) -> Variant:
    which = rng.integers(4)
    options = {
        (
            "An input will not be known when the decision is made."
        ): "Every input here exists before the decision.",
        "The test mixes the future with the past.": (
            "That matters when a random split meets a rate that drifts. Here "
            + ("the rows cover just one quiet month." if which == 2 else "the split is by time.")
        ),
        (
            "The same people are in both the training and the test rows."
        ): "Each person has only one row here.",
        "Nothing: it is tested as it will be used.": (
            "Ask when each input becomes known, and how the rows to come will differ from the test "
            "rows."
        ),
    }
    n = 500 * int(rng.integers(10, 90))
    auc = int(rng.integers(72, 94)) / 100
    job, early, late = [
        (
            "will default, at the moment when they apply for a loan",
            "income",
            "the number of reminders sent about that loan",
        ),
        (
            "will stay over a week, at the moment when they enter hospital",
            "blood pressure on arrival",
            "the total cost of the stay",
        ),
        (
            "will claim on a policy, at the moment when they buy it",
            "postcode",
            "the number of visits by a loss adjuster",
        ),
    ][rng.integers(3)]
    rows = (
        f"{n} rows, about eight for each person, all from one quiet month"
        if which == 2
        else f"{n} rows, one for each person, from three years in which the rate has been drifting"
    )
    split = "a random fifth of the rows" if which in (1, 2) else "the latest fifth of the rows"
    text = (
        f"A model is to predict which new people {job}. Its inputs are age, {early} and "
        f"{late if which == 0 else 'occupation'}. The table has {rows}. Held out for testing was "
        f"{split}, on which the AUC is {auc}."
    )
    reasons = [
        (
            f"When the decision is made, nobody knows {late}. It is a trace of the outcome, and it "
            f"is in the test rows too, so holding rows out cannot catch it."
        ),
        (
            "The rate drifts, and a random split lets the model learn from the very months on "
            "which it is tested. Test on the latest rows."
        ),
        (
            "The model is for new people, but it is tested on people whom it has seen. Split by "
            "person."
        ),
        (
            "Every input is known in time, each person appears once, and the test lies in the "
            "training rows' future."
        ),
    ]
    return Variant(
        text,
        [
            Choice(
                "What is the main reason to doubt that figure?",
                list(options)[which],
                options,
                [reasons[which]],
            )
        ],
    )


@question(
    "A list under a budget",
    kind="output",
    minutes=6,
    section="the-list-of-calls",
    aims=["Turn probabilities"],
)
def budget(rng: np.random.Generator) -> Variant:
    n, calls = 3000, 100 * int(rng.integers(3, 9))
    simple, extra = rng.normal(size=(2, n))
    eta = -1.6 + 0.6 * simple + rng.choice([0, 0.9]) * extra
    y = rng.random(n) < ml.sigmoid(eta)
    scores = (
        [eta + 0.2 * extra, simple]
        if rng.random() < 0.6
        else [0.3 * simple + rng.normal(0, 0.8, n), simple]
    )
    by_model, by_rule = (score >= np.sort(score)[-calls] for score in scores)
    gains = y * (by_model.astype(int) - by_rule)
    resampled = rng.multinomial(n, [np.mean(gains == g) for g in (-1, 0, 1)], 1000) @ [-1, 0, 1]
    low, high = np.quantile(resampled, [0.025, 0.975]).round()
    require(min(abs(low), abs(high)) > 3)
    wins, rate = int(y[by_model].sum()), round(100 * y.mean(), 1)
    lift = wins / calls / (rate / 100)
    ratio = Number(
        (
            "How many times as many subscribers does the model's list reach as the same number of "
            "random calls would?"
        ),
        lift,
        places=2,
        slips={"That is the list's success rate. Compare it with the overall rate.": wins / calls},
        steps=[
            (
                rf"Random calls would reach ${calls} \times {rate / 100:.3f} = "
                rf"{calls * rate / 100:.1f}$, so the model reaches {lift:.2f} times as many."
            )
        ],
    )
    options = {
        "The simple rule is better.": "Then the whole interval would lie below zero.",
        "The test cannot tell them apart.": "The interval for the difference leaves out zero.",
        "The model is better.": (
            "Then the whole interval would lie above zero. Beating random calls is not enough."
        ),
    }
    place = int(high > 0) + int(low > 0)
    verdict = Choice(
        "How does the model compare with the bank's simple rule?",
        list(options)[place],
        options,
        [
            (
                f"The interval for the difference runs from ${low:g}$ to ${high:g}$, and so "
                f"{['lies below', 'includes', 'lies above'][place]} zero."
            )
        ],
        ordered=True,
    )
    text = f"Of {n} held-out clients, {rate}% subscribed. The bank can afford {calls} calls."
    output = (
        f"subscribers reached\n  by the model: {wins}\n  by the rule:  {y[by_rule].sum()}\nmodel "
        f"less rule, 95% bootstrap interval:\n  {low:g} to {high:g}"
    )
    return Variant(text + printed(output), [ratio, verdict])


@question(
    "An effect that a manager can use",
    minutes=4,
    section="what-can-we-say-about-the-clients",
    aims=["Report effects"],
)
def as_a_risk(rng: np.random.Generator) -> Variant:
    ratio, percent = int(rng.integers(15, 60)) / 10, int(rng.integers(8, 45))
    p = percent / 100
    odds = ratio * p / (1 - p)
    more = 100 * (odds / (1 + odds) - p)
    part = Number(
        (
            "Other clients are just like them, except that they did say yes. How many *more* of "
            "those subscribe, in every 100?"
        ),
        more,
        places=0,
        slips={
            "The ratio multiplies the odds, not the risk.": percent * (ratio - 1),
            "That is how many would subscribe in all.": more + percent,
        },
        steps=[
            (
                rf"The odds go from ${percent}/{100 - percent}$ to ${odds:.3f}$, which is a risk "
                rf"of ${odds / (1 + odds):.3f}$."
            ),
            (
                f"That is about {more:.0f} more in 100. A report should say this, since “{ratio} "
                f"times the odds” will be heard as {ratio} times as many."
            ),
        ],
    )
    return Variant(
        (
            f"Having said yes to the last campaign has an odds ratio of {ratio}. For one kind of "
            f"client who did not, the chance of subscribing is {percent}%."
        ),
        [part],
    )
