"""Checks and pictures for the exercises of Part I, on logistic regression."""

from collections.abc import Iterator

import numpy as np

from ...core import Matrix, Vector
from ...core import logistic as core
from ...core.objective import Objective
from ...core.roc import area_under, roc_points
from ...core.softmax import softmax as core_softmax
from ...widgets.scene import Axis, Mark, Panel, Scene, pairs
from ...widgets.scenes import yours
from ...widgets.scenes.yours import Picture
from ..probing import Answer, call, close, expect, numbers, require

MEAN = "This is the mean over the rows. The book's loss is their sum."


def _tables() -> Iterator[tuple[Vector, Matrix, Vector]]:
    """Yield β, X and y for tables of several shapes."""
    rng = np.random.default_rng(0)
    for n, p in [(8, 2), (15, 4)]:
        X = np.column_stack([np.ones(n), rng.normal(0.5, 1, (n, p - 1))])
        yield rng.uniform(-1, 1, p), X, (np.arange(n) % 3 == 0).astype(float)


def sigmoid(answer: Answer) -> None:
    for eta in (np.array([-2.0, 0.0, 1.5]), np.array([0.5, -1.0, 4.0, 8.0, -9.0])):
        slips = {
            "This is σ(−η). Check the sign in the exponent.": core.sigmoid(-eta),
            "These are the odds. Turn them into probabilities.": np.exp(eta),
            "Put brackets round the whole denominator.": 1 + np.exp(-eta),
        }
        expect(call(answer, eta), core.sigmoid(eta), f"σ of {eta.tolist()}", slips)


def log_loss(answer: Answer) -> None:
    for beta, X, y in _tables():
        pi, loss = core.sigmoid(X @ beta), core.log_loss(beta, X, y)
        ones, zeros = -y @ np.log(pi), -(1 - y) @ np.log(1 - pi)
        slips = {
            MEAN: loss / len(y),
            "This is the log likelihood. The loss is minus that.": -loss,
            "The minus sign belongs to both terms: put a bracket round them.": ones - zeros,
            "The rows with y = 0 have a cost too, which is −ln(1 − π).": ones,
            "The two outcomes are swapped: y goes with ln π.": core.log_loss(beta, X, 1 - y),
            "Use the natural logarithm, np.log.": loss / np.log(10),
        }
        expect(call(answer, beta, X, y), loss, "the loss", slips)


def log_loss_gradient(answer: Answer) -> None:
    for beta, X, y in _tables():
        pi, g = core.sigmoid(X @ beta), core.log_loss_gradient(beta, X, y)
        slips = {
            MEAN: g / len(y),
            "The errors are π − y. With y − π you get the log likelihood's gradient.": -g,
            "Pass X @ beta through the sigmoid to get π.": X.T @ (X @ beta - y),
            "The factor π(1 − π) cancels, so leave it out.": X.T @ ((pi - y) * pi * (1 - pi)),
        }
        expect(call(answer, beta, X, y), g, "the gradient", slips)


def newton_update(answer: Answer) -> None:
    quartic = Objective(lambda x: x**4 + x, lambda x: 4 * x**3 + 1, lambda x: 12 * x**2)
    wave = Objective(np.cos, lambda x: -np.sin(x), lambda x: -np.cos(x))
    for f, x in [(quartic, 2.0), (quartic, -0.4), (wave, 0.5)]:
        slope, curvature = f.gradient(x), f.hessian(x)
        slips = {
            "Check the sign: the step is minus the slope over the curvature.": x
            + slope / curvature,
            "This seeks a zero of f. A minimum is a zero of f′.": x - f.value(x) / slope,
            "This is gradient descent. Divide the slope by the curvature.": x - slope,
            "This is the step alone. Add it to x.": -slope / curvature,
            "Divide the slope by the curvature, not the other way up.": x - curvature / slope,
        }
        expect(call(answer, f, x), x - slope / curvature, f"the guess after {x}", slips)


def newton_step(answer: Answer) -> None:
    for beta, X, y in _tables():
        g, H = core.log_loss_gradient(beta, X, y), core.log_loss_hessian(beta, X, y)
        d = -np.linalg.solve(H, g)
        unweighted = beta - np.linalg.solve(X.T @ X, g)
        by_pi = beta - np.linalg.solve((X.T * core.sigmoid(X @ beta)) @ X, g)
        slips = {
            "This step goes uphill. With g = Xᵀ(π − y), subtract H⁻¹g.": beta - d,
            "This is the step alone. Add it to beta.": d,
            "The Hessian has lost its weights, π(1 − π).": unweighted,
            "A row's weight is π(1 − π), not π.": by_pi,
            "This multiplies by H. Use np.linalg.solve(H, g) for H⁻¹g.": beta - H @ g,
            "1 / H inverts each entry, not the matrix. Use np.linalg.solve.": beta - (1 / H) @ g,
        }
        expect(call(answer, beta, X, y), beta + d, "the new coefficients", slips)


def standard_errors(answer: Answer) -> None:
    for beta, X, y in _tables():
        H = core.log_loss_hessian(beta, X, y)
        variances, unweighted = np.linalg.inv(H).diagonal(), np.linalg.inv(X.T @ X).diagonal()
        slips = {
            "These are the variances. Take their square roots.": variances,
            "Invert the whole matrix before taking its diagonal.": H.diagonal() ** -0.5,
            "This uses H. The covariance is its inverse.": H.diagonal() ** 0.5,
            "The Hessian has lost its weights, π(1 − π).": unweighted**0.5,
            "Do not divide by n: H is already a sum over the rows.": (variances / len(y)) ** 0.5,
        }
        expect(call(answer, beta, X), variances**0.5, "the standard errors", slips)


def auc(answer: Answer) -> None:
    y = np.array([1, 0, 1, 0, 0, 1, 0])
    for score in np.array([[9, 7, 6, 1, 3, 4, 2], [2, 5, 8, 2, 1, 5, 5]]) / 10:
        area = area_under(*roc_points(y, score)[1:])
        gaps = np.subtract.outer(score[y == 1], score[y == 0])
        slips = {
            "This is the share of pairs in the wrong order.": 1 - area,
            "A tie should count as a half, not as a loss.": np.mean(gaps > 0),
            "A tie should count as a half, not as a win.": np.mean(gaps >= 0),
            "Divide by the number of pairs: positives × negatives.": area * gaps.size,
        }
        expect(call(answer, score[y == 1], score[y == 0]), area, "the AUC", slips)


def penalised_gradient(answer: Answer) -> None:
    for (beta, X, y), l2 in zip(_tables(), [3.0, 0.4], strict=True):
        g, slopes = core.log_loss_gradient(beta, X, y), np.append(0, beta[1:])
        slips = {
            "The intercept, beta[0], is not penalised.": g + l2 * beta,
            "The derivative of (λ/2)β² is λβ: the half cancels the 2.": g + 2 * l2 * slopes,
            "The derivative of (λ/2)β² is λβ: the 2 cancels the half.": g + l2 * slopes / 2,
            "The penalty is added to the loss, so add its gradient.": g - l2 * slopes,
            "This is the gradient of the loss alone. Add the penalty's.": g,
        }
        expect(call(answer, beta, X, y, l2), g + l2 * slopes, "the gradient", slips)


def gradient_descent(answer: Answer) -> None:
    for (beta, X, y), rate in zip(_tables(), [0.1, 0.03], strict=True):
        g = core.log_loss_gradient(beta, X, y)
        slips = {
            "This step goes uphill. Move against the gradient.": beta + rate * g,
            "Pass X @ beta through the sigmoid to get π.": beta - rate * X.T @ (X @ beta - y),
            "Multiply the gradient by the learning rate.": beta - g,
            "This is the step alone. Add it to beta.": -rate * g,
            MEAN: beta - rate * g / len(y),
        }
        expect(call(answer, beta, X, y, rate), beta - rate * g, "the new coefficients", slips)


def softmax(answer: Answer) -> None:
    small = np.array([[0.0, 1.0, -2.0], [3.0, 0.5, 0.0]])
    for eta in (small, small.T):
        e = np.exp(eta)
        slips = {
            "The whole table adds up to 1. Each row should: sum with axis=1.": e / e.sum(),
            "Each column adds up to 1. Each row should: sum with axis=1.": e / e.sum(axis=0),
            "Exponentiate the scores before sharing them out.": eta / eta.sum(1, keepdims=True),
            "Divide each row by its total.": np.exp(eta - eta.max(axis=1, keepdims=True)),
        }
        expect(call(answer, eta), core_softmax(eta), "the probabilities", slips)
    large = np.array([[1000.0, 1001, 998, 999, 1000], [0, 1, 1000, 2, 0], [3, 0.5, 0, 1, -2]])
    pi = call(answer, large)
    require(
        np.isfinite(np.asarray(pi, dtype=float)).all(),
        "Right for small scores, but not when some are near 1,000. "
        "Subtract from each row its own largest score, before exponentiating.",
    )
    expect(pi, core_softmax(large), "the probabilities for large scores")


def _two_curves(title: str, x: Axis, y: str, books: Vector, readers: Vector) -> Picture:
    """Draw the reader's values over the book's, both taken on the grid of the axis x."""
    marks = [
        Mark("lines", [pairs(x.grid(), books)], "muted", 6, 0.5, legend="the book's"),
        Mark("lines", [pairs(x.grid(), readers)], 1, legend="yours"),
    ]
    reach = 2 * np.ptp(books)
    up = Axis.around(y, books, readers.clip(books.min() - reach, books.max() + reach))
    caption = f"The two curves are at most {abs(readers - books).max():.3f} apart."
    scene = Scene([Panel(title, x, up, marks, 0.45)], [caption], [readers])
    return Picture(scene, close(readers, books, atol=5e-4))


def _sigmoid_curve(answer: Answer) -> Picture:
    axis = Axis("log odds η", -6, 6)
    eta = axis.grid()
    readers = numbers(call(answer, eta), eta.shape, "σ")
    return _two_curves("The sigmoid", axis, "probability", core.sigmoid(eta), readers)


def _loss_curve(answer: Answer) -> Picture:
    axis = Axis("slope", -1, 4)
    X, y = pairs(1, np.linspace(-2, 2, 8)), np.array([0.0, 0, 1, 0, 0, 1, 1, 1])
    betas = pairs(0, axis.grid())
    books = np.array([core.log_loss(beta, X, y) for beta in betas])
    readers = numbers([call(answer, beta, X, y) for beta in betas], books.shape, "the loss")
    return _two_curves(
        "The loss of eight rows, as the curve steepens", axis, "loss", books, readers
    )


def _descent_run(step: Answer) -> Picture:
    """Play gradient descent at the rate 4 / n, which cannot overshoot on a standardised input."""
    return yours.logistic(
        lambda beta, X, y: step(beta, X, y, 4 / len(y)),
        lambda beta, X, y: beta - 4 / len(y) * core.log_loss_gradient(beta, X, y),
    )


def _gradient_run(gradient: Answer) -> Picture:
    return _descent_run(lambda beta, X, y, rate: beta - rate * np.asarray(gradient(beta, X, y)))


EXERCISES = {
    sigmoid: _sigmoid_curve,
    log_loss: _loss_curve,
    log_loss_gradient: _gradient_run,
    newton_update: yours.newton,
    newton_step: yours.logistic,
    standard_errors: None,
    auc: None,
    penalised_gradient: None,
    gradient_descent: _descent_run,
    softmax: None,
}
