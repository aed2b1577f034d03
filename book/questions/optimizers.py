"""Five optimisers."""

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    matrix,
    question,
    require,
    table,
    term,
    vector,
)


@question("A step downhill", section="the-line-search", aims=["Derive gradient descent"])
def downhill(rng: np.random.Generator) -> Variant:
    h = np.array([rng.integers(1, 4), rng.integers(4, 10)])
    x = rng.choice([-3, -2, -1, 1, 2, 3, 4], 2)
    g, rate = h * x, float(rng.choice([0.05, 0.1, 0.2, 0.3]))
    new, best = x[1] - rate * g[1], g @ g / (g @ (h * g))
    fixed = Number(
        f"Gradient descent takes one step with a learning rate of {rate}. What is the new $v$?",
        new,
        places=2,
        slips={
            "You went uphill. Subtract the gradient.": x[1] + rate * g[1],
            "That is the change in $v$. Add it to the start.": -rate * g[1],
        },
        steps=[
            (
                rf"$\partial f/\partial v = {h[1]}v = {g[1]}$, so $v$ becomes ${x[1]} - {rate} "
                rf"\times {term(g[1])} = {new:z.2f}$."
            )
        ],
    )
    exact = Number(
        (
            r"With $g$ the gradient at the start, which step length $\alpha$ makes $f(x - \alpha "
            r"g)$ lowest?"
        ),
        best,
        places=3,
        slips={
            "That is the best fixed rate for a long run, and not the best for this step.": (
                2 / h.sum()
            )
        },
        steps=[
            (
                rf"The gradient is $g = {vector(g)}$. Along the line, $f$ has the derivative "
                rf"$-g^\top g + \alpha\, g^\top H g$."
            ),
            rf"That is zero at $\alpha = {g @ g}/{g @ (h * g)} = {best:.3f}$.",
        ],
    )
    first = "" if h[0] == 1 else h[0]
    return Variant(
        (
            rf"We minimise $f(u, v) = \tfrac12({first}u^2 + {h[1]}v^2)$, from $x = (u, v) = "
            rf"{vector(x)}$."
        ),
        [fixed, exact],
    )


@question("A narrow valley", section="narrow-valleys", aims=["Predict its speed"])
def valley(rng: np.random.Generator) -> Variant:
    low = int(rng.integers(2, 9))
    kappa = int(rng.integers(3, 20))
    times = int(rng.choice([2, 3, 5, 10]))
    digits = int(rng.integers(2, 5))
    rate = (kappa - 1) / (kappa + 1)
    steps = digits * np.log(10) / -np.log(rate)
    count = Number(
        (
            f"With the best fixed learning rate, about how many steps of gradient descent divide "
            f"the error by {10**digits}?"
        ),
        steps,
        places=0,
        tolerance=1.5,
        slips={
            (
                r"Each step multiplies the error by $(\kappa - 1)/(\kappa + 1)$, not by $1 - "
                r"1/\kappa$."
            ): digits * np.log(10) / -np.log(1 - 1 / kappa)
        },
        steps=[
            (
                rf"The condition number is $\kappa = {low * kappa}/{low} = {kappa}$, so each step "
                rf"multiplies the error by ${kappa - 1}/{kappa + 1}$."
            ),
            (
                rf"That takes $\ln {10**digits} / \ln({kappa + 1}/{kappa - 1}) \approx "
                rf"{steps:.0f}$ steps."
            ),
        ],
    )
    rescaled = Number(
        (
            f"The second input is put into a smaller unit, so that its values are {times} times as "
            f"large. What is the condition number now?"
        ),
        kappa * times**2,
        slips={
            "The Hessian holds the *square* of an input.": kappa * times,
            "Newton's method ignores units, but the condition number does not.": kappa,
        },
        steps=[
            (
                rf"Its curvature $\sum_i w_i x_i^2$ grows by ${times}^2$, so $\kappa = {kappa} "
                rf"\times {times**2} = {kappa * times**2}$."
            )
        ],
    )
    return Variant(
        (
            f"Near its minimum, the loss for two slopes has the Hessian "
            f"${matrix([[low, 0], [0, low * kappa]])}$."
        ),
        [count, rescaled],
    )


@question(
    "Using the last gradient", minutes=6, section="conjugate-gradient", aims=["Derive conjugate"]
)
def last_gradient(rng: np.random.Generator) -> Variant:
    old = rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 2) * 2
    turn = float(rng.choice([-1.5, -0.5, 0.5, 1.5]))
    new, alpha = turn * np.array([-old[1], old[0]]), float(rng.choice([0.1, 0.2, 0.25, 0.5]))
    u, gamma = new - old, turn**2
    d = -new - gamma * old
    require(d.all())
    direction = Number(
        (
            r"Conjugate gradient next moves along $d_1 = -g_1 + \gamma d_0$, with $\gamma$ chosen "
            r"so that $d_1$ is perpendicular to $u = g_1 - g_0$. What is the first entry of $d_1$?"
        ),
        d[0],
        places=2,
        slips={
            "That is steepest descent, with no share of the last direction.": -new[0],
            "The last direction is $d_0 = -g_0$.": -new[0] + gamma * old[0],
        },
        steps=[
            (
                rf"$u = {vector(u)}$, so $\gamma = u^\top g_1 / u^\top d_0 = "
                rf"{u @ new:g}/{-u @ old:g} = {gamma:g}$."
            ),
            rf"The first entry is ${-new[0]:g} + {gamma:g} \times {term(-old[0])} = {d[0]:z.2f}$.",
        ],
    )
    secant = Number(
        (
            "BFGS would update its stand-in $B$ for the inverse Hessian. What is the first entry "
            "of $B(g_1 - g_0)$ after that update?"
        ),
        -alpha * old[0],
        places=2,
        slips={"That is the direction. The step is a multiple of it.": -old[0]},
        steps=[
            (
                rf"By the secant condition, $B$ turns the change in the gradient into the step "
                rf"that caused it, $s = -{alpha}g_0$. Its first entry is ${-alpha * old[0]:.2f}$."
            )
        ],
    )
    return Variant(
        (
            f"At the start, the gradient is $g_0 = {vector(old)}$. A line search along $d_0 = "
            f"-g_0$ takes the step ${alpha}d_0$, after which the gradient is $g_1 = {vector(new)}$."
        ),
        [direction, secant],
    )


@question(
    "Steps against their cost",
    minutes=4,
    section="what-a-step-costs",
    aims=["Choose a method", "Derive conjugate"],
)
def cost(rng: np.random.Generator) -> Variant:
    n, p = int(rng.choice([2, 5, 10, 20])) * 1000, int(rng.choice([5, 10, 20, 50, 100, 200]))
    newton = int(rng.integers(5, 10))
    bfgs = 10 * int(rng.integers(3, 12))
    epochs = 10 * int(rng.integers(3, 12))
    batch = int(rng.choice([20, 50, 100]))
    updates = epochs * n // batch
    passes = {"Newton": newton * p, "BFGS": bfgs, "SGD": epochs}
    order = sorted(passes, key=passes.__getitem__)
    require(
        passes[order[1]] > 1.2 * passes[order[0]] and (order[0] == "Newton" or rng.random() < 0.5)
    )
    part = Choice(
        "Which method did the least work?",
        order[0],
        {
            name: f"It did the work of {count} full gradients. Another did less."
            for name, count in passes.items()
        },
        [
            (
                f"Count in full gradients, of $np$ operations. A Newton step is $p = {p}$ of them, "
                f"and a step of SGD is {batch}/{n} of one."
            ),
            f"That makes {newton * p} for Newton, {bfgs} for BFGS and {epochs} for SGD.",
        ],
        ordered=True,
    )
    text = (
        f"Three methods reached the same loss on $n = {n}$ rows and $p = {p}$ columns. Count "
        f"$np^2$ operations for a Newton step, and $p$ for each row that a gradient uses. Each "
        f"step of BFGS used all the rows once, and each step of SGD used one batch of {batch} "
        f"rows."
    )
    return Variant(
        text + table(["method", "steps"], [("Newton", newton), ("BFGS", bfgs), ("SGD", updates)]),
        [part],
    )
