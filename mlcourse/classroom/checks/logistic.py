"""Checks for the assignment on the complementary log-log model."""

import numpy as np

from mlcourse.classroom.probing import Answer, call, close, expect, numbers, pair, require
from mlcourse.classroom.verdicts import self_check
from mlcourse.core.objective import Objective

X = np.array([[1.0, -1.0], [1.0, 0.0], [1.0, 0.5], [1.0, 2.0], [1.0, 3.0]])
Y = np.array([0.0, 1.0, 0.0, 1.0, 1.0])
BETA = np.array([-0.5, 0.4])
WIDER = np.append(BETA, 0.7), np.column_stack([X, 0 * Y]), Y  # a third column changes no η
BOWL = Objective(  # Σ √(1 + x²), on which Newton's full step overshoots unless |x| < 1
    lambda x: np.sqrt(1 + x**2).sum(),
    lambda x: x / np.sqrt(1 + x**2),
    lambda x: np.diag((1 + x**2) ** -1.5),
)

MEAN = "You have taken the mean over the rows. The task asks for the sum."
LOGIT = "This is the answer for the logistic model. Here π = 1 − exp(−exp(η))."


@self_check("logistic.loss")
def loss(answer: Answer) -> None:
    expected = 2.378778
    slips = {
        MEAN: expected / len(Y),
        LOGIT: 2.827127,
        "A sign is lost: this is the log likelihood, and the loss is its negative.": -expected,
        "The terms for y = 0 and y = 1 are swapped.": 5.714195,
        "This is the deviance, which is twice the loss.": 2 * expected,
    }
    expect(call(answer, BETA, X, Y), expected, "the loss", slips)
    expect(call(answer, *WIDER), expected, "the loss with three columns")


@self_check("logistic.loss_tails")
def loss_tails(answer: Answer) -> None:
    for eta, y, expected, advice in [
        (-50.0, 1.0, 50.0, "1 − exp(−μ) rounds to 0 for a tiny μ; see np.expm1"),
        (-33.0, 1.0, 33.0, "1 − exp(−μ) keeps few digits for a small μ; see np.expm1"),
        (-50.0, 0.0, 0.0, "0 × log(0) is nan; see np.expm1"),
        (5.0, 0.0, 148.413159, "1 − π rounds to 0 here; simplify −log(1 − π) on paper"),
        (50.0, 1.0, 0.0, "exp(μ) overflows, and 0 × log(0) is nan; work with exp(−μ)"),
        (50.0, 0.0, np.exp(50.0), "do not clip η or π; simplify −log(1 − π) on paper"),
    ]:
        result = call(answer, np.array([eta]), np.ones((1, 1)), np.array([y]))
        require(
            np.ndim(result) == 0 and close(result, expected),
            f"One row with η = {eta:g} and y = {y:g} has loss {expected:g}, but you have "
            f"{result}. If the check above passes, the cause is rounding: {advice}.",
        )


@self_check("logistic.gradient")
def gradient(answer: Answer) -> None:
    expected = np.array([-0.3625306, -1.911807])
    slips = {
        MEAN: expected / len(Y),
        LOGIT: [-0.6652211, -1.922823],
        "Xᵀ(π − y) holds for the logit link only. Use your derivatives.": [-0.08065727, -0.9914453],
    }
    expect(call(answer, BETA, X, Y), expected, "the gradient", slips)
    expect(call(answer, *WIDER), [*expected, 0], "the gradient with three columns")


@self_check("logistic.hessian")
def hessian(answer: Answer) -> None:
    expected = np.array([[2.189361, 1.973119], [1.973119, 5.842501]])
    logit_weights = [[1.027599, 0.6333711], [0.6333711, 2.094054]]
    fisher = [[2.53307, 3.070205], [3.070205, 8.628053]]
    slips = {
        MEAN: expected / len(Y),
        LOGIT: [[1.151134, 1.070784], [1.070784, 3.239864]],
        "The weights π(1 − π) hold for the logit link only.": logit_weights,
        "This is the expected Hessian, which ignores y. The task asks for the actual one.": fisher,
    }
    expect(call(answer, BETA, X, Y), expected, "the Hessian", slips)
    expect(call(answer, *WIDER), np.pad(expected, (0, 1)), "the Hessian with three columns")


@self_check("logistic.damped_step")
def damped_step(answer: Answer) -> None:
    start = np.array([0.5, -0.2])
    slips = {
        "The step goes uphill: d solves (H + τI)d = −g.": [1.124999, -0.4079998],
        "x has not moved. Check the sign: d solves (H + τI)d = −g.": start,
    }
    expected = [-0.1249991, 0.007999779]
    expect(call(answer, BOWL, start), expected, "the new point, from a good start,", slips, 1e-4)

    slips = {
        "You took Newton's full step although it raises f.": [-26.99905, 3.374971],
        "You shortened Newton's step. The task adds τ to the diagonal of H.": [-0.75, -0.890625],
        "x has not moved. Try every τ, adding it to the diagonal of H only.": [3.0, -1.5],
    }
    expected = [2.080397, -0.7892572]
    expect(call(answer, BOWL, np.array([3.0, -1.5])), expected, "the damped point", slips)

    logarithmic = Objective(
        lambda x: np.sum(x - np.log(x)), lambda x: 1 - 1 / x, lambda x: np.diag(1 / x**2)
    )
    slips = {"You accepted a point where f is nan. Accept only if new < old.": [-7.999808]}
    expect(call(answer, logarithmic, np.array([4.0])), [3.294118], "the new point", slips)

    flat = Objective(lambda x: 1.0, np.ones_like, lambda x: 1e-3 * np.eye(2))
    stuck = call(lambda: [answer(flat, start.copy())])[0]  # here None is a mistake, not a blank
    require(np.array_equal(stuck, start), "When no τ lowers f, return x as it was.")

    for power in range(-7, 8):  # here a step is lower only if τ is 10 ** power or more
        c = 1.5 * 10.0**power
        factor = 1 - c / 10.0 ** max(power, -6) if power <= 6 else 1
        require(
            close(
                numbers(call(answer, _steep(c), start), (2,), "the new point"), factor * start, 1e-5
            ),
            f"This went wrong where every τ from {10.0**power:g} upwards lowers f. "
            "Try each power of ten from 1e-6 to 1e6, in order, and no other.",
        )


def _steep(c: float) -> Objective:
    """Return a bowl of curvature c whose Hessian is given as 0, so that τ alone sets the step."""
    return Objective(lambda x: c * x @ x / 2, lambda x: c * x, lambda x: 0 * np.eye(2))


@self_check("logistic.iterate")
def iterate(answer: Answer) -> None:
    square = Objective(lambda x: 2 * x @ x, lambda x: 4 * x, lambda x: 4 * np.eye(len(x)))
    largest = "stop once the largest absolute entry of the gradient is below tolerance"
    calls = iter(range(1000))

    def halve(f: Objective, x: np.ndarray) -> np.ndarray:
        require(next(calls, None) is not None, "Your loop does not stop.")
        return x / 2

    for point, tolerance, max_steps, rows, rule in [
        ([-2.0, 0.75], 0.52, 50, 5, largest),
        ([-0.5, 0.1, 2.0], 0.52, 50, 5, largest),
        ([-2.0, 1.0], 0.0, 3, 4, "max_steps counts steps, so there are at most max_steps + 1 rows"),
        ([-2.0, 1.0], 9.0, 50, 1, "test the gradient before the first step too"),
    ]:
        start = np.array(point)
        path = numbers(call(answer, halve, square, start, tolerance, max_steps), None, "the path")
        require(path.ndim == 2, "Return the whole path, with one row for each point.")
        require(path.shape[1] == len(start), "Give each point a row. Is the path transposed?")
        require(len(path) and close(path[0], start), "The path must begin with the start.")
        require(len(path) == rows, f"The path has {len(path)} rows, not {rows}: {rule}.")
        expect(path, start / 2.0 ** np.arange(rows)[:, None], "the path")


@self_check("logistic.risk_interval")
def risk_interval(answer: Answer) -> None:
    H = np.array([[6.0, 2.0], [2.0, 9.0]])
    ends = pair(call(answer, BETA, H, np.array([1.0, 2.0])), "the lower and the upper end")
    expected = [0.2865108, 0.995472]
    slips = {
        "The lower end comes first.": expected[::-1],
        "This is the interval for η. Turn both ends into probabilities.": [-1.085929, 1.685929],
        LOGIT: [0.2523856, 0.8436881],
        "The covariance of the estimate is the inverse of H, not H.": [1.292033e-06, 1.0],
        "xᵀH⁻¹x is a variance. Take its square root.": [0.3974695, 0.9725843],
        "You left out the covariance between the coefficients.": [0.2401508, 0.998686],
    }
    expect(ends, expected, "the interval", slips, 1e-4)  # 1.96 or the exact quantile
    wider = call(
        answer, WIDER[0], np.pad(H, (0, 1)) + np.diag([0, 0, 1]), np.array([1.0, 2.0, 0.0])
    )
    expect(wider, expected, "the interval with three coefficients", atol=1e-4)
