"""What a drag or a brush does to a run, and the states that a reader can get into."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path as Polygon
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import mlcourse as ml
from mlcourse.widgets.encoding import axes_at
from mlcourse.widgets.scenes.formula import formula_of, function_of
from tests.widgets.examples import BOWL, DRAGGABLE, QUARTIC, arrests, blobs, launches
from tests.widgets.hands import move


def test_a_dragged_centroid_starts_the_fit_from_there():
    stepper = ml.widgets.kmeans_stepper(blobs(), 4, start="random")
    start = stepper.scene.steps[0].centroids.copy()
    start[2] = 0.5, -1
    steps = move(stepper, "Starting centroid", start[2].tolist(), item=2).steps
    assert_allclose(steps[0].centroids, start, atol=1e-7)
    assert steps[-1].sse == pytest.approx(ml.fit_kmeans(blobs(), 4, init=start).sse)


def test_a_centroid_dragged_in_a_projection_lands_under_the_pointer():
    scene = move(ml.widgets.kmeans_stepper(arrests(), 3), "Starting centroid", [1, -1])
    assert_allclose(scene.panels[0].handles[0].xy[0], [1, -1], atol=1e-6)


def test_k_means_lists_its_centroids_and_sizes():
    _, headings, (_, sizes, centroids) = ml.widgets.kmeans_stepper(arrests(), 3).scene.table
    fit = ml.fit_kmeans(arrests(), 3)
    listed = [line.replace("−", "-").split("\t") for line in centroids[-1]]
    assert headings[2:] == list(arrests()) and sizes[-1] == [*map(str, np.bincount(fit.labels))]
    assert_allclose(np.array(listed, dtype=float), fit.centroids, atol=0.005)


def test_painted_points_are_clustered_as_the_fit_would():
    X, bridge = blobs(), np.linspace([-2, 1.5], [2, 1], 40)
    stepper = ml.widgets.dbscan_stepper(X, 0.4, 5)
    stepper.controls["eps"].value, stepper.controls["min_points"].value = "0.3", "3"
    colors = move(stepper, "Paint", *bridge.tolist()).panels[0].marks[1].color[-1]
    assert colors.tolist() == ml.fit_dbscan(np.vstack([X, bridge]), 0.3, 3).labels.tolist()


@pytest.mark.parametrize(
    "make",
    [lambda X: ml.widgets.kmeans_stepper(X, 2), lambda X: ml.widgets.dbscan_stepper(X, 1, 3)],
)
@pytest.mark.filterwarnings("error")
def test_every_point_can_be_erased_and_painted_back(make):
    X = [[0, 0], [0, 2], [9, 0], [9, 2]]
    stepper = make(X)
    for point in X:
        move(stepper, "Erase", point)
    assert "no points" in stepper.scene.captions[-1]
    for n, point in enumerate(X, start=1):
        marks = move(stepper, "Paint", point).panels[0].marks
        assert next(len(mark.xy) for mark in marks if mark.kind == "points") == n
    assert stepper.scene.captions[-1] == make(X).scene.captions[-1]


def test_only_what_was_painted_and_erased_is_kept_until_the_data_change():
    X = pd.DataFrame([[0, 0], [0, 2], [9, 0], [9, 2]], columns=["a", "b"])
    stepper = ml.widgets.dbscan_stepper({"one": X, "two": X + 1}, 1, 3)
    move(stepper, "Paint", [3, 1], [6, 1])
    move(stepper, "Erase", [0, 2], [3, 1])
    scene = move(stepper, "Erase", [9, 0])
    assert scene.panels[0].marks[1].xy.tolist() == [[0, 0], [9, 2], [6, 1]]
    assert stepper.shown["state"]["byHand"] == {"data": [[6, 1]], "erased": [1, 2]}
    stepper.controls["data"].value = "two"
    assert stepper.shown["state"]["byHand"] == {}


def test_a_dragged_start_is_no_preset_outlives_method_and_is_what_is_saved(tmp_path):
    stepper = ml.widgets.newton_stepper(QUARTIC, 47, other_starts=[3])
    move(stepper, "Start", [10, 0])
    stepper.controls["method"].value = "damped Newton"
    assert stepper.controls["start"].value is None and stepper.scene.steps[0].x == 10
    stepper.to_html(tmp_path / "page.html")
    page = json.loads(re.search("json.>(.*?)</script>", (tmp_path / "page.html").read_text())[1])
    starts = {key: run["captions"][0].split(",")[0] for key, run in page["runs"].items()}
    assert starts["0,1,0,0,0,start"] == "At x₀ = 10" and starts["0,1,0,0,0"] == "At x₀ = 47"
    assert page["recipe"] is None
    stepper.controls["start"].value = "47"
    assert stepper.scene.steps[0].x == 47


def test_a_start_outside_the_domain_still_shows_the_function():
    stepper = ml.widgets.newton_stepper(QUARTIC, 3)
    scene = move(stepper, "Start", [-1, 0])
    assert "inside the domain" in scene.captions[0]
    assert np.isfinite(scene.panels[0].marks[0].xy[0][0][:, 1]).mean() > 0.5
    assert move(stepper, "Start", [2, 0]).steps[-1].x == pytest.approx(0.75**0.25)


@pytest.mark.filterwarnings("error")
def test_a_run_that_diverges_is_drawn_from_any_start_and_leaves_the_start_in_reach():
    stepper = ml.widgets.newton_stepper(BOWL, [0.5])
    for start in np.linspace(1.01, 4, 40):
        window = move(stepper, "Start", [start, 0]).panels[0].x[-1]
        assert stepper.scene.steps[0].x == pytest.approx(start)
        assert window.low < 0.5 < start < window.high < 5 * start


def test_a_start_of_two_numbers_is_dragged_and_no_caption_names_an_argument():
    scene = move(ml.widgets.newton_stepper(BOWL, [0.5, 0.5]), "Start", [2, 1.5])
    assert scene.steps[0].x.tolist() == [2, 1.5]
    assert "set Method to damped Newton" in scene.captions[-1] and "ml." not in scene.captions[-1]


@pytest.mark.filterwarnings("error")
def test_points_can_be_flipped_until_they_separate_and_a_penalty_brings_a_minimum_back():
    x = [0.0, 1, 2, 3, 4, 5]
    stepper = ml.widgets.logistic_stepper(x, [0, 1, 0, 1, 1, 1])
    assert "separated" in move(stepper, "Flip", [1, 1]).captions[-1]
    stepper.controls["penalty"].value = "1"
    fit = ml.fit_logistic(x, [0, 0, 0, 1, 1, 1], l2=1)
    assert_allclose(stepper.scene.steps[-1].x, fit.coef, rtol=1e-8)
    move(stepper, "Add", [4.5, 0.1])
    scene = move(stepper, "Point", [0.5, 0.9], item=0)
    fit = ml.fit_logistic([0.5, *x[1:], 4.5], [1, 0, 0, 1, 1, 1, 0], l2=1)
    assert_allclose(scene.steps[-1].x, fit.coef, rtol=1e-8)


@pytest.mark.filterwarnings("error")
def test_equal_launches_stand_apart_and_a_contour_closes_round_a_penalised_minimum():
    stepper = ml.widgets.logistic_stepper(*launches())
    xy = stepper.scene.panels[1].handles[0].xy
    assert pdist(xy / np.ptp(xy, axis=0)).min() > 0.03
    for row, temperature in [(10, 63.5), (12, 61), (17, 64.5)]:
        move(stepper, "Point", [temperature, 1], item=row)
    for penalty, rings in [("0", False), ("0.01", True), ("0.1", True), ("1,000", True)]:
        stepper.controls["penalty"].value = penalty
        contours, *_, path = stepper.scene.panels[0].marks
        closed = [line for line in contours.xy if np.allclose(line[0], line[-1])]
        assert any(Polygon(line).contains_point(path.xy[-1][0]) for line in closed) == rings


def test_logistic_points_that_cannot_be_fitted_get_a_sentence():
    stepper = ml.widgets.logistic_stepper([0, 1, 2, 3], [0, 1, 0, 1])
    assert "needs both" in move(stepper, "Erase", [1, 1], [3, 1]).captions[0]
    assert "no points" in move(stepper, "Erase", [0, 0], [2, 0]).captions[0]
    move(stepper, "Add", [1, 0])
    assert "no slope" in move(stepper, "Add", [1, 1]).captions[0]


def test_zero_is_zero_however_many_rows_there_are():
    rng = np.random.default_rng(0)
    x = rng.normal(size=50_001)
    steps = ml.widgets.logistic_stepper(x, rng.random(len(x)) < ml.sigmoid(x)).scene.steps
    assert not steps[0].x.any() and steps[0].value == pytest.approx(len(x) * np.log(2))


def test_the_race_restarts_from_the_dragged_start():
    X, y = launches()
    gaps = move(ml.widgets.race_stepper(X, y), "Start", [0, 0]).steps[0].gaps
    assert gaps == pytest.approx(len(y) * np.log(2) - ml.fit_logistic(X, y).deviance / 2)


def test_x_lands_on_an_eigenvector_and_keeps_its_angle_while_a_column_moves():
    stepper = ml.widgets.eigen_stepper([[1, 2], [1, 0]])
    scene = move(stepper, "x", [2, 1.02])
    assert "eigenvalue 2." in scene.captions[scene.opening]
    stepper.step = move(stepper, "x", [1, 3]).opening
    scene = move(stepper, "Column", [-1, 0], item=1)
    assert scene.captions[scene.opening].startswith("At 72°")
    assert "rows (1, −1) and (1, 0)" in scene.note


def test_power_iteration_follows_its_start_and_its_matrix_even_to_zero():
    stepper = ml.widgets.power_stepper([[5, 2], [2, 5]])
    assert_allclose(move(stepper, "Start", [0, -0.4]).steps[0].x, [0, -1], atol=1e-8)
    assert move(stepper, "Column", [8, 2]).steps[-1].value == pytest.approx(9)
    move(stepper, "Column", [0, 0])
    assert move(stepper, "Column", [0, 0], item=1).steps[-1].value == 0


def test_the_first_component_chases_a_dragged_point():
    X = blobs().to_numpy()[:12].copy()
    scene = move(ml.widgets.projection_stepper(X), "Point", [-6, 9], item=3)
    X[3] = -6, 9
    phi = ml.fit_pca(X).loadings["PC1"].to_numpy()
    assert scene.steps[scene.opening].angle == pytest.approx(
        np.degrees(np.arctan2(*phi[::-1])) % 180
    )


def test_the_threshold_stepper_follows_the_class_of_the_fit():
    x, y = [0, 1, 2, 3, 4, 5], ["paid", "paid", "default", "paid", "paid", "default"]
    pi = ml.fit_logistic(x, y, positive="default").predict_proba(x)
    assert ml.widgets.threshold_stepper(y, pi).scene.steps[-1].tp == 2


def test_the_hierarchical_stepper_can_colour_a_frame_as_a_cut_is_numbered():
    scene = ml.widgets.hierarchical_stepper(arrests(), linkage="ward", k=5).scene
    cut = ml.fit_hierarchical(arrests(), linkage="ward").cut(5)
    assert scene.panels[0].marks[2].color[scene.still] == cut.tolist()


def test_a_separated_sample_has_no_estimate_and_more_rows_bring_the_formula_right():
    stepper = ml.widgets.sampling_stepper(*launches())
    assert "had no estimate" in stepper.scene.captions[-1]
    stepper.controls["rows"].value = "368"
    spread, formula = re.search(r"is ([\d.]+), .* ([\d.]+)\.$", stepper.scene.captions[-1]).groups()
    assert float(spread) == pytest.approx(float(formula), rel=0.15)
    assert float(formula) == pytest.approx(0.1082 / 4, abs=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "x.real",
        "exp.__class__",
        "(lambda: x)()",
        "[x][0]",
        "'x' * 9",
        "exp(x, x)",
        "exp(x, out=x)",
        "exp(*x)",
        "(y := x)",
        "x if x else x",
        "f'{x}'",
        "1j",
        "x 2",
        "x\0",
        "",
        "-" * 300 + "x",
    ],
)
def test_a_formula_can_do_nothing_but_arithmetic(text):
    with pytest.raises(ml.InputError, match="formula for f "):
        function_of(text, "f")


def test_a_tower_of_powers_overflows_at_once():
    with np.errstate(over="ignore"):
        assert function_of("9^9^9^9^9", "f")(0.0) == np.inf


@pytest.mark.parametrize(
    "f",
    [
        lambda x: (1 + x**2) ** -1.5,
        lambda x: -(x**2) + (-2.0) ** 2 * np.exp(-x / (2 * np.pi)),
        lambda x: 1 - (2 - abs(x)) / (x / 3e-7),
        lambda x: 2,
    ],
)
def test_a_formula_read_from_a_function_gives_the_same_numbers(f):
    assert function_of(formula_of(f), "f")(np.float64(0.7)) == f(np.float64(0.7))


@pytest.mark.parametrize(
    "f", [math.log, lambda x: x if x > 0 else -x, lambda x: 0 if x == 0 else x, np.floor]
)
def test_a_function_that_branches_or_leaves_numpy_has_no_formula(f):
    assert formula_of(f) is None


@pytest.mark.parametrize("name", DRAGGABLE)
@pytest.mark.filterwarnings("error")
def test_any_moves_within_the_plots_give_a_run_that_can_be_moved_again(name):
    rng, session = np.random.default_rng(0), DRAGGABLE[name][0]().session
    state = session.first
    for _ in range(40):
        scene = session.scene(state)
        parts = [(p, part) for p in scene.panels for part in (*p.handles, *p.tools)]
        panel, part = parts[rng.integers(len(parts))]
        step = int(rng.integers(len(scene.captions)))
        window = np.array([[axis.low, axis.high] for axis in axes_at(panel, step)])
        shares = np.clip(rng.uniform(-0.2, 1.2, (3, 2)), 0, 1)  # often on an edge
        path = window[:, 0] + shares * np.diff(window).T
        gesture = {"name": part.name, "item": 0, "path": path, "step": step, "window": window}
        if getattr(part, "xy", None) is None or len(part.xy):
            reply = session.answer(state, gesture | {"moving": rng.random() < 0.5})
            assert "error" not in reply, reply["error"]
            state = json.loads(json.dumps(reply, allow_nan=False))["state"]
        control, choice = [*session.choices.items()][rng.integers(len(session.choices))]
        if rng.random() < 0.2:
            state = session.choose(state, control, str(rng.choice(choice.labels)))
