"""The lab on votes and tumours."""

import numpy as np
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
    table,
    term,
)

import mlcourse as ml


@question(
    "Reading an interaction",
    kind="output",
    section="an-interaction",
    aims=["Write a model", "Check a fit"],
)
def interaction(rng: np.random.Generator) -> Variant:
    visits, member = rng.poisson(4, 900), rng.integers(2, size=900)
    eta = (
        -2
        + rng.uniform(0.2, 0.4) * visits
        + member * (rng.uniform(-1, 0) + rng.uniform(0.2, 0.5) * visits)
    )
    X = np.column_stack([member, visits, member * visits])
    coef = ml.fit_logistic(X, rng.random(900) < ml.sigmoid(eta)).coef.round(3)
    coef.index = ["Intercept", "member[T.yes]", "visits", "visits:member[T.yes]"]
    _, shift, slope, extra = coef
    p = int(rng.choice([1, 2, 3, 4, 6, 7, 8])) / 10
    effect = 100 * (slope + extra) * p * (1 - p)
    ratio = Number(
        "For a member, by what factor does one more visit multiply the odds of buying?",
        np.exp(slope + extra),
        places=2,
        slips={
            "That is the factor for someone who is not a member.": np.exp(slope),
            "The interaction is only the *difference* between the slopes.": np.exp(extra),
            "A member's own coefficient moves the intercept, not the slope.": np.exp(
                slope + extra + shift
            ),
        },
        steps=[
            rf"A member's slope is ${slope} + {term(extra)} = {slope + extra:.3f}$.",
            f"Raising $e$ to it gives ${np.exp(slope + extra):.2f}$.",
        ],
    )
    marginal = Number(
        (
            f"What is the marginal effect of a visit, in percentage points, for a member whose "
            f"probability is {p}?"
        ),
        effect,
        places=1,
        unit="percent",
        slips={
            r"That is the slope of the log odds. Multiply it by $\pi(1 - \pi)$.": (
                100 * (slope + extra)
            ),
            "A member's slope includes the interaction.": 100 * slope * p * (1 - p),
        },
        steps=[
            (
                rf"The marginal effect is the curve's slope there: ${slope + extra:.3f} \times {p} "
                rf"\times {1 - p:.1f}$, or {effect:.1f} points."
            )
        ],
    )
    return Variant(
        "A shop fitted the formula `bought ~ visits * member` to 900 customers."
        + printed(coef.to_string()),
        [ratio, marginal],
    )


@question(
    "What the residuals ask for",
    kind="output",
    minutes=4,
    section="residuals",
    aims=["Check a fit"],
)
def residuals(rng: np.random.Generator) -> Variant:
    options = {
        "Nothing: the misfit is no more than noise.": (
            "Several bars miss zero by a wide margin, and they form a pattern."
        ),
        "A term that bends one way, such as a square.": (
            "That would leave both ends on one side of zero, and the middle on the other."
        ),
        "A jump for the lowest value, which is a group apart.": (
            "That would leave the lowest value far to one side, and its neighbour on the other."
        ),
    }
    which, sign = rng.integers(3), rng.choice([-1, 1])
    x = np.repeat(np.arange(1, 8), 500)
    misfit = [0, 0.13 * ((x - 4) ** 2 - 4), 1.5 * (x == 1)][which]
    y = rng.random(len(x)) < ml.sigmoid(0.15 * (x - 4) + sign * misfit)
    left = (y - np.asarray(ml.fit_logistic(x, y).predict_proba(x))).reshape(7, -1)
    means, reach = left.mean(axis=1).round(2), round(2 * left.std() / 500**0.5, 2)
    shapes = [
        abs(means).max() < reach,
        sign * means[6] > 0.08 and sign * means[1] > -0.04 and sign * means[3] < -0.08,
        sign * means[1] < -0.09 and sign * means[0] > 0.1,
    ]
    require(shapes[which])

    def draw(ax: Axes) -> None:
        ax.axhline(0, color=ml.plots.MUTED, lw=1)
        ax.errorbar(range(1, 8), means, reach, fmt="o", lw=1.4, capsize=3)
        ax.set(xlabel="input", ylabel="mean of y − π", ylim=(-0.28, 0.28))

    reasons = [
        (
            "Every bar covers zero, so the straight line in the log odds fits as well as these "
            "rows can show."
        ),
        (
            "The residuals form one smooth curve, with both ends on the same side of zero. A "
            "squared term or a spline would follow it."
        ),
        (
            "The first value stands apart, and the rest lie along a tilted line, because that one "
            "group has dragged the slope. Give it an indicator of its own."
        ),
    ]
    alt = (
        f"Mean residuals for the inputs one to seven: {listed(means)}. Each bar reaches {reach} to "
        f"either side."
    )
    text = (
        "A logistic regression has one slope, for an input that runs from 1 to 7. The plot shows "
        "the mean residual at each value, with two standard errors."
    )
    return Variant(
        text,
        [Choice("What does the model need?", list(options)[which], options, [reasons[which]])],
        Figure(alt, draw),
    )


@question(
    "Is the test honest?", kind="fault", minutes=4, section="a-pipeline", aims=["Build a pipeline"]
)
def honest_test(rng: np.random.Generator) -> Variant:
    options = {
        "The columns were chosen with the test rows' outcomes in view.": (
            "Here the selection is a step of the pipeline, so it sees only the rows that are "
            "fitted."
        ),
        "The penalty was chosen by its score on the test rows.": (
            "Here `C` is chosen by cross-validation inside the training rows."
        ),
        (
            "The score comes from rows on which the model was fitted."
        ): "The last line scores rows that were held out of the fit.",
        "Nothing: it is a fair estimate.": (
            "Follow the test rows through the code, and ask what each line learns from them."
        ),
    }
    which = int(rng.integers(4))
    k = 5 * int(rng.integers(1, 7))
    n = 20 * int(rng.integers(5, 20))
    p = 500 * int(rng.integers(1, 9))
    select = f"SelectKBest(k={k})"
    lines = [f"X = {select}.fit_transform(X, y)"] * (which == 0)
    lines += [
        "X1, X2, y1, y2 = train_test_split(X, y)",
        "def model(C):",
        "    return make_pipeline(",
    ]
    lines += [f"        {select},"] * (which != 0) + [
        "        StandardScaler(),",
        "        LogisticRegression(C=C))",
        "def quality(C):",
    ]
    lines += (
        ["    fit = model(C).fit(X1, y1)", "    return fit.score(X2, y2)"]
        if which == 1
        else ["    return cross_val_score(", "        model(C), X1, y1).mean()"]
    )
    lines += [
        "best = model(max(Cs, key=quality))",
        f"best.fit({'X, y' if which == 2 else 'X1, y1'})",
        "print(best.score(X2, y2))",
    ]
    reasons = [
        (
            f"The first line picks {k} of {p} columns by their link with *all* the outcomes. Even "
            f"pure noise would then seem to predict the test rows. Put the selection in the "
            f"pipeline."
        ),
        (
            "`quality` scores on `X2`, so the printed figure is the best of many tries on the test "
            "rows. Choose by cross-validation within `X1`."
        ),
        (
            "The final fit uses `X`, which includes `X2`. Refit on everything only after the score "
            "has been taken."
        ),
        "Selection, scaling and the choice of `C` use `X1` alone, and `X2` is scored once.",
    ]
    text = (
        f"An analyst has {n} rows and {p} columns, and a long list of penalties, `Cs`. She reports "
        f"what this prints as her model's accuracy on new data."
    )
    return Variant(
        text + printed("\n".join(lines)),
        [
            Choice(
                "What, if anything, is wrong with that figure?",
                list(options)[which],
                options,
                [reasons[which]],
            )
        ],
    )


@question(
    "The price of recall",
    kind="output",
    minutes=4,
    section="precision-and-recall",
    aims=["Trade precision"],
)
def recall(rng: np.random.Generator) -> Variant:
    ill = 10 * int(rng.integers(4, 10))
    y = np.arange(300) < ill
    p = ml.sigmoid(rng.normal(np.where(y, 1, -1.8), 1.3))
    thresholds = np.array([0.7, 0.5, 0.3, 0.2, 0.1, 0.05])
    target = int(rng.choice([80, 85, 90, 95]))
    flagged = p >= thresholds[:, None]
    caught, counts = (flagged & y).sum(axis=1), flagged.sum(axis=1)
    enough = 100 * caught >= target * ill
    require(enough.any() and not enough[0] and (100 * caught != target * ill).all())
    row = int(enough.argmax())
    precision = caught[row] / counts[row]
    part = Number(
        (
            f"Take the highest of these thresholds that gives a recall of at least {target}%. What "
            f"is its precision?"
        ),
        precision,
        places=2,
        unit="proportion",
        slips={
            "That is its recall. Precision divides by all that were flagged.": caught[row] / ill,
            "That threshold's recall falls short.": caught[row - 1] / counts[row - 1],
        },
        steps=[
            (
                f"The recall needs {np.ceil(target * ill / 100):g} of the {ill} malignant "
                f"tumours. The "
                f"threshold {thresholds[row]} is the first to catch that many."
            ),
            f"Its precision is ${caught[row]}/{counts[row]} = {precision:.2f}$.",
        ],
    )
    shown = table(
        ["threshold", "flagged", "of those, malignant"],
        zip(thresholds, counts, caught, strict=True),
    )
    return Variant(f"Of 300 held-out tumours, {ill} are malignant." + shown, [part])
