"""The parts that all steppers share, and what the first three do with a reader's own input."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest

import mlcourse as ml
from mlcourse.widgets.encoding import EXTENT, Pool, encode
from mlcourse.widgets.scene import Axis, Frames, Mark, Panel, Scene
from mlcourse.widgets.scenes.formula import function_of
from mlcourse.widgets.scenes.geometry import box, voronoi_cells
from mlcourse.widgets.wording import number
from scripts.contents import ROOT

QUARTIC = ml.Objective(
    lambda x: x**4 - 3 * math.log(x), lambda x: 4 * x**3 - 3 / x, lambda x: 12 * x**2 + 3 / x**2
)


def kinds(stepper):
    return [mark.kind for mark in stepper.scene.panels[0].marks]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-0.0, "0"),
        (-0.27292, "−0.2729"),
        (56815.2, "56,815"),
        (1.834e14, "1.834×10¹⁴"),
        (1e-6, "10⁻⁶"),
        (9.99999, "10"),
        (math.nan, "undefined"),
    ],
)
def test_numbers_read_well(value, text):
    assert number(value) == text


def test_marks_are_placed_on_linear_and_log_axes():
    mark = Mark("points", [[1e9 + 1, 10], [1e9 + 4, 1000]])
    panel = Panel("", Axis("", 1e9, 1e9 + 4), Axis("", 1, 1e4, log=True), [mark])
    pool = Pool()
    encoded = pool.values[encode(Scene([panel], ["a"], [0]), pool)["panels"][0]]
    xy = pool.values[pool.values[encoded["marks"][0]]["xy"]]
    assert np.divide(xy, EXTENT).tolist() == [0.25, 0.25, 1, 0.75]
    across, up = ([label for _, label in pool.values[at]] for at in encoded["ticks"])
    assert across == [f"1,000,000,00{i}" for i in range(5)]
    assert up == ["1", "10", "100", "1,000", "10,000"]


def test_a_tiny_spread_beside_a_large_constant_still_gets_axes():
    panel = ml.widgets.kmeans_stepper([[0, 1e9], [1.5e-24, 1e9]], 2).scene.panels[0]
    assert panel.y.low < 1e9 < panel.y.high


def test_a_frame_that_changes_little_is_stored_as_its_changes():
    pool = Pool()
    positions = pool.refer(list, Frames([[0] * 99, [0] * 98 + [7], [0] * 98 + [7]]))
    assert positions == [0, 1, 1]
    assert pool.values[1] == {"from": 0, "at": [98], "put": [7]}


def test_voronoi_cells_tile_the_panel_and_hold_the_nearest_points():
    centroids = np.random.default_rng(0).uniform(0, 2, (6, 2))
    cells = voronoi_cells(centroids + 1e9, box(*[Axis("", 1e9, 1e9 + 2)] * 2))
    area = 0
    for j, cell in enumerate(cells):
        x, y = (cell - 1e9).T
        area += (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
        distances = np.hypot(x[:, None] - centroids[:, 0], y[:, None] - centroids[:, 1])
        np.testing.assert_allclose(distances[:, j], distances.min(axis=1), atol=1e-5)
    assert area == pytest.approx(4, abs=1e-5)


def test_a_run_of_300_points_and_15_frames_is_under_30_kb():
    X, _ = ml.datasets.make_shape("uniform", 300)
    stepper = ml.widgets.kmeans_stepper(X, 4, start="crowded")
    assert len(stepper.scene.captions) >= 15
    alone = ml.widgets.Stepper("k-means", lambda: stepper.scene)
    assert len(alone._repr_mimebundle_()[0]["text/html"].encode()) < 30_000


def test_the_sse_curve_falls_at_every_half_step_to_the_fit():
    X, _ = ml.datasets.make_shape("uniform")
    stepper = ml.widgets.kmeans_stepper(X, 5, start="random")
    sse = stepper.scene.panels[1].marks[0].xy[0][:, 1]
    fit = ml.fit_kmeans(X, 5, init="random", restarts=1)
    assert (np.diff(sse) <= 1e-9).all() and sse[-1] == pytest.approx(fit.sse, rel=1e-12)
    assert stepper.scene.panels[0].marks[1].color[-1].tolist() == fit.labels.tolist()


def test_many_rows_are_sampled_for_the_picture_but_not_for_the_fit():
    X, _ = ml.datasets.make_shape("blobs", 5000)
    stepper = ml.widgets.kmeans_stepper(X, 4)
    assert len(stepper.scene.panels[0].marks[1].xy) == 2000
    assert "2,000" in stepper.scene.note and "5,000" in stepper.scene.note
    assert stepper.scene.steps[-1].sse == ml.fit_kmeans(X, 4).sse


def test_a_projection_says_so_and_draws_no_cells():
    X = ml.datasets.load_usarrests()
    projected, plain = ml.widgets.kmeans_stepper(X, 3), ml.widgets.kmeans_stepper(X.iloc[:, :2], 3)
    assert "principal components" in projected.scene.note and "regions" not in kinds(projected)
    assert plain.scene.note == "" and "regions" in kinds(plain)


@pytest.mark.parametrize(
    ("f", "x0", "ending"),
    [
        (QUARTIC, 0, "domain"),
        (QUARTIC, -1, "domain"),
        (ml.Objective(lambda x: -(x**2), lambda x: -2 * x, lambda x: -2), 1, "maximum"),
        (ml.Objective(lambda x: x, lambda x: 1, lambda x: 0), 1, "curvature is zero"),
        (ml.Objective(lambda x: x**2, lambda x: 2 * x, lambda x: 2), 0, "local minimum"),
        (
            ml.Objective(
                lambda x: np.hypot(1, x),
                lambda x: x / np.hypot(1, x),
                lambda x: np.hypot(1, x) ** -3,
            ),
            1.5,
            "Diverged",
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_failed_newton_run_is_drawn_and_explained(f, x0, ending, tmp_path):
    stepper = ml.widgets.newton_stepper(f, x0)
    stepper.to_html(tmp_path / "run.html")
    assert ending in stepper.scene.captions[-1]


def test_a_cluster_of_nearly_equal_rows_far_from_the_rest_has_an_outline():
    X = np.zeros((11, 2))
    X[:10, 0], X[0, 1] = 1e99 / 9, 1e-99
    panel = ml.widgets.hierarchical_stepper(X).scene.panels[0]
    assert any(len(outline) > 2 for outline in panel.marks[0].xy[-1])


@pytest.mark.parametrize("change", [lambda x: x + 1e9, lambda x: x * 1e-9])
@pytest.mark.filterwarnings("error")
def test_the_origin_and_units_of_a_predictor_change_no_loss(change):
    x, y = pd.Series([0.0, 1, 2, 3, 4, 5]), [0, 1, 0, 0, 1, 1]
    steppers = [ml.widgets.logistic_stepper(column, y) for column in (x, change(x))]
    for start in (0, 1, 2):
        for stepper in steppers:
            stepper.controls["start"].index = start
        clean, changed = (stepper.scene.steps[-1].value for stepper in steppers)
        assert changed == pytest.approx(clean)


@pytest.mark.parametrize(
    "stepper",
    [ml.widgets.hierarchical_stepper, partial(ml.widgets.dbscan_stepper, eps=4, min_points=2)],
)
def test_a_table_of_distances_is_not_drawn_as_observations_unasked(stepper):
    D = [[0, 2, 6, 10], [2, 0, 5, 9], [6, 5, 0, 4], [10, 9, 4, 0]]
    for metric in (None, "precomputed"):
        with pytest.raises(ml.InputError, match="table of distances"):
            stepper(D, metric=metric)
    assert "4 " in stepper(D, metric="euclidean").scene.captions[0]


def test_the_example_in_the_manual_is_a_complete_stepper():
    manual, names = (ROOT / "docs/extending.md").read_text(encoding="utf-8"), {}
    exec(next(code for code in manual.split("```") if "def decay_stepper" in code)[6:], names)
    stepper = names["decay_stepper"]()
    stepper.controls["rate"].value = "0.9"
    assert stepper.scene.captions[2] == "Step 2: x = 0.810."
    assert "x = 0.250" in stepper._repr_mimebundle_()[0]["text/html"]


@pytest.mark.parametrize(
    ("text", "value"), [("2x^2", 18), ("3(x-1)", 6), (".5 x", 1.5), ("log10(1e2)+1e-1*x", 2.3)]
)
def test_a_number_before_x_or_a_bracket_multiplies_it(text, value):
    assert function_of(text, "f")(3.0) == pytest.approx(value)


def test_an_axis_writes_its_ticks_in_one_notation():
    axis, pool = Axis("", 0, 1.1e7), Pool()
    encode(Scene([Panel("", axis, axis, [])], [""], [None]), pool)
    assert [label for _, label in pool.values[0]][-2:] == ["8,000,000", "10,000,000"]
