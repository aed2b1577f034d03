"""The methods reach minima, and `minimize` tells the truth when they do not."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der, rosen_hess

import mlcourse as ml

FIRST_ORDER = [ml.gradient_descent_steps, ml.conjugate_gradient_steps, ml.bfgs_steps]
DAMPED = [*FIRST_ORDER, ml.damped_newton_steps]
EXACT = [*DAMPED, ml.newton_steps]

HYPERBOLA = ml.Objective(
    lambda x: math.sqrt(1 + x**2), lambda x: x / math.sqrt(1 + x**2), lambda x: (1 + x**2) ** -1.5
)
COSINE = ml.Objective(np.cos, lambda x: -np.sin(x), lambda x: -np.cos(x))
PLATEAU = ml.Objective(lambda x: 1 + np.exp(-x), lambda x: -np.exp(-x), lambda x: np.exp(-x))
LINE = ml.Objective(lambda x: x, lambda x: 1, lambda x: 0)


def quartic(log=math.log, x_unit=1.0, f_unit=1.0):
    return ml.Objective(
        lambda x: f_unit * ((x / x_unit) ** 4 - 3 * log(x / x_unit)),
        lambda x: f_unit / x_unit * (4 * (x / x_unit) ** 3 - 3 * x_unit / x),
        lambda x: f_unit / x_unit**2 * (12 * (x / x_unit) ** 2 + 3 * (x_unit / x) ** 2),
    )


def quadratic(A):
    A = np.array(A, dtype=float)
    return ml.Objective(lambda x: x @ A @ x / 2, lambda x: A @ x, lambda x: A)


def power(m):
    return ml.Objective(
        lambda x: x**m, lambda x: m * x ** (m - 1), lambda x: m * (m - 1) * x ** (m - 2)
    )


def failure(f, x0, **options):
    with pytest.warns(ml.ConvergenceWarning):
        result = ml.minimize(f, x0, **options)
    assert not result.converged
    return result


def test_newton_from_47():
    result = ml.minimize(quartic(), 47)
    assert [round(step.x, 3) for step in result.steps[:5]] == [47, 31.333, 20.889, 13.926, 9.284]
    assert (round(result.x, 10), round(result.value, 10)) == (0.9306048591, 0.9657615543)
    assert all(type(step.x) is type(step.value) is float for step in result.steps)
    assert list(result.steps.to_frame()) == ["x", "value"]


@pytest.mark.parametrize("method", EXACT)
@pytest.mark.parametrize("x_unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize("f_unit", [1e-12, 1, 1e12])
def test_units_do_not_matter(method, x_unit, f_unit):
    result = ml.minimize(quartic(math.log, x_unit, f_unit), 47 * x_unit, method=method)
    assert result.converged
    assert result.x / x_unit == pytest.approx(0.75**0.25, rel=1e-9)


@pytest.mark.parametrize("x0", [1e9, 1e30])
def test_a_distant_start_does_not_loosen_the_answer(x0):
    assert ml.minimize(quartic(), x0).x == pytest.approx(0.75**0.25, rel=1e-9)


@pytest.mark.parametrize("log", [math.log, np.log])
@pytest.mark.parametrize("x0", [0, -1])
def test_a_start_outside_the_domain(log, x0):
    assert "inside the domain" in failure(quartic(log), x0).stop_reason


@pytest.mark.parametrize(
    ("f", "x0", "reason"),
    [
        (HYPERBOLA, 1.5, "Diverged.*damped"),
        (COSINE, 0.3, "maximum"),
        (COSINE, 0, "maximum"),
        (quadratic([[1, 0], [0, -1]]), [1, 1], "saddle"),
        (quadratic([[1, 1], [1, 1]]), [1, 2], "curvature is zero"),
        (LINE, 1, "curvature is zero"),
        (power(3), 0, "curvature is zero"),
        (power(3), 1, "curvature is zero"),
        (PLATEAU, 0, "curvature is zero"),
        (
            ml.Objective(lambda x: x - math.log(x), lambda x: 1 - 1 / x, lambda x: x**-2),
            3,
            "domain",
        ),
    ],
)
def test_newton_says_how_it_failed(f, x0, reason):
    with pytest.warns(ml.ConvergenceWarning, match=reason):
        assert not ml.minimize(f, x0).converged


@pytest.mark.parametrize("method", EXACT)
@pytest.mark.parametrize("f", [PLATEAU, LINE, power(3)])
def test_no_minimum_is_never_convergence(f, method):
    failure(f, 1.0, method=method, max_steps=100)


@pytest.mark.parametrize("method", DAMPED)
@pytest.mark.parametrize(("f", "x0", "least"), [(HYPERBOLA, 1.5, 1), (COSINE, 0.3, -1)])
def test_a_line_search_mends_newtons_failures(method, f, x0, least):
    result = ml.minimize(f, x0, method=method)
    assert result.value == pytest.approx(least, abs=1e-14)
    assert (np.diff([step.value for step in result.steps]) <= 1e-13).all()


@pytest.mark.parametrize("method", EXACT)
def test_a_minimum_of_zero_at_zero(method):
    assert abs(ml.minimize(quadratic([[3, 1], [1, 2]]), [4, -1], method=method).x).max() < 1e-12
    assert abs(ml.minimize(power(4), 1.3, method=method).x) < 1e-9


def test_newton_solves_a_quadratic_in_one_step():
    assert len(ml.minimize(quadratic([[3, 1], [1, 2]]), [4, -1]).steps) == 2


@pytest.mark.parametrize("method", EXACT[1:])
def test_rosenbrock(method):
    result = ml.minimize(ml.Objective(rosen, rosen_der, rosen_hess), [-1.2, 1], method=method)
    assert result.x == pytest.approx([1, 1], abs=1e-9)


@pytest.mark.parametrize("method", FIRST_ORDER)
def test_first_order_methods_need_no_hessian(method):
    f = ml.Objective(quartic().value, quartic().gradient)
    assert ml.minimize(f, 47, method=method).x == pytest.approx(0.75**0.25, rel=1e-9)
    assert "maximum" in failure(ml.Objective(np.cos, COSINE.gradient), 0, method=method).stop_reason


def test_a_wrong_gradient_is_named():
    f = ml.Objective(lambda x: x**2, lambda x: -2 * x - 1)
    assert "gradient" in failure(f, 1, method=ml.gradient_descent_steps).stop_reason


@pytest.mark.parametrize(
    ("f", "x0", "options", "message"),
    [
        (ml.Objective(np.cos, COSINE.gradient), 1, {}, "needs a Hessian"),
        (COSINE, 1, {"method": ml.sgd_steps}, "batch"),
        (COSINE, 1, {"method": "bfgs"}, "generator"),
        (COSINE, 1, {"max_steps": 0}, "max_steps"),
        (COSINE, [1, 2], {}, "one number"),
        (COSINE, np.nan, {}, "x0"),
        (COSINE, "1", {}, "x0"),
        (COSINE, np.zeros(2001), {}, "limit is 2,000"),
        (COSINE, [[1], [1, 2]], {}, "x0"),
        (np.cos, 1, {}, "Objective"),
    ],
)
def test_bad_arguments(f, x0, options, message):
    with pytest.raises(ml.InputError, match=message):
        ml.minimize(f, x0, **options)


def test_a_students_own_method_may_update_in_place():
    def fixed_rate(f, x):
        while True:
            yield ml.Step(x, f.value(x))
            x -= 0.25 * f.gradient(x)

    assert [s.x for s in ml.minimize(power(2), 8, method=fixed_rate).steps[:3]] == [8, 4, 2]
    fit = ml.fit_logistic([0, 1, 2, 3], [0, 1, 0, 1], method=fixed_rate)
    assert fit.coef.round(4).tolist() == [-1.3623, 0.9082]


def test_a_method_that_crawls_or_gives_up_has_not_converged():
    def crawl(f, x):
        while True:
            yield ml.Step(x, f.value(x))
            x = x - 1e-15 * f.gradient(x)

    assert "Stalled" in failure(power(2), 8, method=crawl).stop_reason
    failure(quartic(), 47, method=lambda f, x: islice(ml.newton_steps(f, x), 3))


@pytest.fixture(scope="module", params=["bdims", "default", "orings"])
def problem(request):
    columns, y = {
        "bdims": (["height", "weight"], "sex"),
        "default": (["balance"], "default"),
        "orings": (["temperature"], "damaged"),
    }[request.param]
    data = getattr(ml.datasets, f"load_{request.param}")()
    return data[columns], data[y]


def test_the_race_on_scaled_inputs(problem):
    X, y = problem
    X = (X - X.mean()) / X.std()
    f, best = ml.logistic_objective(X, y), ml.fit_logistic(X, y).coef.to_numpy()
    for method in EXACT:
        assert ml.minimize(f, 0 * best, method=method).x == pytest.approx(best, abs=1e-6)
    assert failure(f, 0 * best, method=ml.sgd_steps).x == pytest.approx(best, abs=1e-2)


def test_gradient_descent_stalls_on_raw_inputs_and_says_so(problem):
    f, best = ml.logistic_objective(*problem), ml.fit_logistic(*problem).coef.to_numpy()
    assert "Stalled" in failure(f, 0 * best, method=ml.gradient_descent_steps).stop_reason
    assert ml.minimize(f, 0 * best, method=ml.bfgs_steps).x == pytest.approx(best, rel=1e-6)


def test_sgd_is_seeded():
    f = ml.logistic_objective([0, 1, 2, 3], [0, 1, 0, 1])
    a, b, c = (list(islice(ml.sgd_steps(f, np.zeros(2), seed=s), 4))[-1].value for s in (0, 0, 1))
    assert a == b != c


@pytest.mark.parametrize("method", FIRST_ORDER)
def test_a_method_that_needs_no_hessian_is_judged_by_one_at_its_end(problem, method):
    X, y = problem
    f, asked = ml.logistic_objective(ml.standardize(X), y), []
    counting = replace(f, hessian=lambda x: asked.append(x) or f.hessian(x))
    result = ml.minimize(counting, np.zeros(X.shape[1] + 1), method=method)
    assert result.converged
    assert np.array_equal(asked, [result.x])


def test_a_run_that_fails_forms_one_hessian_too(problem):
    f, asked = ml.logistic_objective(*problem), []
    counting = replace(f, hessian=lambda x: asked.append(x) or f.hessian(x))
    for method in ml.sgd_steps, ml.gradient_descent_steps:
        failure(counting, np.zeros(problem[0].shape[1] + 1), method=method, max_steps=50)
    assert len(asked) == 2


def test_the_line_search_goes_nowhere_if_nothing_is_lower():
    uphill = ml.Objective(lambda x: x @ x, lambda x: -2 * x - 1)
    assert ml.line_search(uphill, np.zeros(1), np.ones(1)) < 1e-300
