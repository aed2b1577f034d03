"""Newton's method."""

import numpy as np
from question_bank import Choice, Number, Variant, printed, question, require, table, term

import mlcourse as ml


@question("A step in one variable", minutes=4, section="the-update", aims=["Derive Newton's"])
def one_step(rng: np.random.Generator) -> Variant:
    a, b, x = int(rng.integers(2, 10)), int(rng.integers(2, 40)), int(rng.integers(1, 6))
    slope, curvature = 2 * a * x - b / x, 2 * a + b / x**2
    require(b % x == 0 and abs(slope) >= 2)
    new, fall = x - slope / curvature, slope**2 / (2 * curvature)
    derivatives = (
        rf"$f'(x) = {2 * a}x - {b}/x$ and $f''(x) = {2 * a} + {b}/x^2$. At $x_0 = {x}$ the slope "
        rf"is ${slope:g}$ and the curvature is ${curvature:.5g}$."
    )
    step = Number(
        "Where does the first step land?",
        new,
        places=2,
        slips={
            "You went uphill. The update subtracts $f'/f''$.": x + slope / curvature,
            "That is the move $d$. Add it to $x_0$.": -slope / curvature,
            "You left out the curvature, as gradient descent does.": x - slope,
            "The ratio is upside down: divide the slope by the curvature.": x - curvature / slope,
        },
        steps=[
            derivatives,
            rf"$x_1 = x_0 - f'/f'' = {x} - {term(slope)}/{curvature:.5g} = {new:.2f}$.",
        ],
    )
    promised = Number(
        "By how much does the local parabola predict that $f$ will fall in the first step?",
        fall,
        places=1,
        slips={"That is what the tangent line predicts. The parabola bends upwards.": 2 * fall},
        steps=[
            r"Put $d = -f'/f''$ into $q(d) = f + f'd + \tfrac12 f''d^2$. The fall is "
            rf"$(f')^2 / (2f'') = {slope**2:g}/(2 \times {curvature:.5g}) = {fall:.1f}$."
        ],
    )
    text = rf"Newton's method minimises $f(x) = {a}x^2 - {b}\ln x$, starting from $x_0 = {x}$."
    return Variant(text, [step, promised])


@question(
    "Reading a run's errors", kind="output", section="why-the-digits-double", aims=["Explain why"]
)
def errors(rng: np.random.Generator) -> Variant:
    behaviours = {
        "Quadratic convergence, as at a minimum with positive curvature.": (
            "Then error / previous² would settle, and the ratio of errors would fall towards 0."
        ),
        "Linear convergence, as at a minimum with zero curvature.": (
            "Then each error would be the same fraction of the one before."
        ),
        "No convergence: the jumps overshoot, further each time.": "Then the errors would grow.",
    }
    which, a, m = rng.integers(3), rng.uniform(1, 3), int(rng.integers(3, 7))
    x, update = [  # a start, and Newton's update simplified, for eˣ − x, |x|ᵐ and √(1 + x²)
        (0.4 + 0.15 * a, lambda x: x + np.expm1(-x)),
        (0.4 + 0.3 * a, lambda x: x * (m - 2) / (m - 1)),
        (1 + a / 40, lambda x: -(x**3)),
    ][which]
    e = []
    for _ in range(4):
        e.append(round(abs(x), 6))
        x = update(x)
    first, last = e[1] / e[0], e[3] / e[2]
    ratios = f"Divide each error by the one before: {first:.3f}, {e[2] / e[1]:.3f}, {last:.3f}. "
    readings = [
        f"The ratio collapses, while error / previous² settles near {e[3] / e[2] ** 2:.1f}. That "
        r"is the law $e_{t+1} \approx Ce_t^2$, which needs $f''(x^*) > 0$.",
        r"The ratio is constant. In $C = f'''/(2f'')$ the curvature has vanished, so the "
        "quadratic law does not apply.",
        "The ratio is above 1 and rising. Each jump lands where there is even less curvature.",
    ]
    right = list(behaviours)[which]
    text = "Plain Newton is run on a smooth function. The error is the distance from its minimum."
    log = printed("\n".join(f"step {t}: error {error:.6f}" for t, error in enumerate(e)))
    part = Choice("What does the run show?", right, behaviours, steps=[ratios, readings[which]])
    return Variant(text + log, [part])


@question("Damping a step", section="damping", aims=["Recognise three ways"])
def damping(rng: np.random.Generator) -> Variant:
    b = int(rng.integers(2, 41))
    x = b * int(rng.integers(5, 40)) // 2
    f = ml.Objective(lambda u: u - b * np.log(u), lambda u: 1 - b / u, lambda u: b / u**2)
    d = -x * (x - b) / b
    alpha = 0.5
    while x + alpha * d <= 0:
        alpha /= 2
    new = x + alpha * d
    require(x**2 % b == 0 and new > 0.5 and f.value(new) < f.value(x) - 0.5)
    require(x + 2 * alpha * d < 0)
    jump = rf"$d = -f'/f'' = -x_0(x_0 - {b})/{b} = {d:g}$"
    plain = Number(
        "Where would a plain Newton step land?",
        x + d,
        places=0,
        slips={
            "That is the step $d$. Add it to $x_0$.": d,
            "The update subtracts $f'/f''$.": x - d,
        },
        steps=[
            rf"$f' = 1 - {b}/x$ and $f'' = {b}/x^2$, so {jump}.",
            rf"$x_0 + d = {x + d:.0f}$, where $\ln x$ is undefined: the step leaves the domain.",
        ],
    )
    damped = Number(
        r"A line search tries $\alpha = 1$, and halves it while $f$ is undefined or fails to fall. "
        "Where does this damped step land?",
        new,
        places=2,
        slips={
            "That point is still outside the domain. Halve again.": x + 2 * alpha * d,
            "You halved once too often. Stop as soon as $f$ falls.": x + alpha * d / 2,
        },
        steps=[
            rf"With $d = {d:g}$, the first length that keeps $x_0 + \alpha d$ positive is "
            rf"$\alpha = 1/{1 / alpha:g}$.",
            rf"There $f$ has fallen from ${f.value(x):.1f}$ to ${f.value(new):z.1f}$, so the step "
            rf"is accepted: $x_1 = {new:.2f}$.",
        ],
    )
    text = (
        rf"Minimise $f(x) = x - {b}\ln x$, from $x_0 = {x}$. Keep $f'$ and $f''$ as fractions, "
        "since a long jump magnifies any rounding."
    )
    return Variant(text, [plain, damped])


@question(
    "A step as weighted least squares",
    minutes=6,
    section="each-step-is-a-weighted-least-squares-fit",
    aims=["Fit a logistic regression"],
)
def working_response(rng: np.random.Generator) -> Variant:
    eta = rng.choice(np.arange(-20, 21), 3, replace=False) / 10
    pi, y = ml.sigmoid(eta).round(2), rng.integers(2, size=3)
    w = pi * (1 - pi)
    z = eta + (y - pi) / w
    heaviest, row = int(w.argmax()), int(rng.integers(3))
    require(np.sort(w)[-1] - np.sort(w)[-2] > 0.01)
    require(abs(z[row] - 2 * eta[row] - y[row] + pi[row]) > 0.25, "slips that differ")
    response = Number(
        f"What is the working response $z$ of row {row + 1}?",
        z[row],
        places=1,
        slips={
            "That is the correction alone. Add the present log odds.": z[row] - eta[row],
            r"The residual is $y - \pi$, not $\pi - y$.": 2 * eta[row] - z[row],
            "Divide the residual by the weight.": eta[row] + y[row] - pi[row],
        },
        steps=[
            rf"The weight is $w = \pi(1 - \pi) = {pi[row]:g} \times {1 - pi[row]:.2f} = "
            rf"{w[row]:.4f}$.",
            rf"$z = \eta + (y - \pi)/w = {eta[row]:g} + {term(y[row] - pi[row])}/{w[row]:.4f} = "
            rf"{z[row]:z.1f}$.",
        ],
    )
    weight = Choice(
        "Which row has the most weight in the next least-squares fit?",
        f"Row {heaviest + 1}",
        {
            f"Row {i + 1}": rf"Its weight is only {w[i]:.3f}. The outcome plays no part in it."
            for i in range(3)
        },
        steps=[
            rf"The weight $\pi(1 - \pi)$ is greatest where $\pi$ is nearest to ½: in row "
            rf"{heaviest + 1}, where it is {w.max():.3f}."
        ],
        ordered=True,
    )
    rows = [(i + 1, f"{eta[i]:.1f}", f"{pi[i]:.2f}", y[i]) for i in range(3)]
    shown = table(["row", r"log odds $\eta$", r"probability $\pi$", "outcome $y$"], rows)
    text = "A logistic regression is part-way through its fit. Here are three of its rows."
    return Variant(text + shown, [response, weight])
