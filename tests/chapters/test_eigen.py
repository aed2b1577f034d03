"""What the opening chapters of Part II work by hand, or tell the reader to look for."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import mlcourse as ml
from tests.widgets.hands import move

SYMMETRIC, LOPSIDED = [[5, 2], [2, 5]], [[1, 2], [1, 0]]
SHEAR, ROTATION = [[1, 1], [0, 1]], [[0, -1], [1, 0]]


@pytest.fixture(scope="module")
def people():
    return ml.datasets.load_bdims()


@pytest.mark.parametrize(
    ("A", "expected"),
    [
        (SYMMETRIC, [(45, 7), (135, 3)]),
        (LOPSIDED, [(26.565, 2), (135, -1)]),
        (SHEAR, [(0, 1)]),
        ([[3, 1], [-4, -1]], [(116.565, 1)]),  # a shear whose line is not among the even stops
        (ROTATION, []),
    ],
)
def test_the_sweep_stops_on_every_real_eigenvector_and_no_other(A, expected):
    scene = ml.widgets.eigen_stepper(A).scene
    found = {
        (round(np.degrees(np.arctan2(step.x[1], step.x[0])), 3) % 180, round(step.value, 6))
        for step, caption in zip(scene.steps, scene.captions, strict=True)
        if "It is an eigenvector" in caption
    }
    assert sorted({(round(angle, 3), value) for angle, value in found}) == expected


@pytest.mark.parametrize(
    ("A", "x0", "ending"),
    [
        (SYMMETRIC, [1, 0], "0.429 times the last. It has settled"),
        (SYMMETRIC, [1, -0.99], "It has settled"),
        (SYMMETRIC, [1, -1], "not the dominant one"),
        (LOPSIDED, [1, 0], "0.5 times the last. It has settled"),
        (SHEAR, [0, 1], "has not settled"),
        (ROTATION, [0, 1], "has not settled"),
    ],
)
def test_power_iteration_says_how_it_ended(A, x0, ending):
    assert ending in ml.widgets.power_stepper(A, x0).scene.captions[-1]


@pytest.mark.parametrize(("height", "lines"), [(0.5, 2), (0, 1), (-1, 0)])
def test_lowering_the_first_column_merges_the_lines_and_then_loses_them(height, lines):
    steps = move(ml.widgets.eigen_stepper(SYMMETRIC), "Column", (5, height)).steps
    angles = {round(step.x[1] / step.x[0], 6) for step in steps if step.residual < 1e-9}
    assert len(angles) == lines


def test_eigenvalues_dragged_together_need_more_than_thirty_steps():
    stepper = ml.widgets.power_stepper(SYMMETRIC, [1, 0])
    move(stepper, "Column", (5, 0.5))
    assert "has not settled" in move(stepper, "Column", (0.5, 5), item=1).captions[-1]


def test_one_of_twenty_people_turns_the_first_component(people):
    few = people[["waist_girth", "hip_girth"]].iloc[::26]
    stepper = ml.widgets.projection_stepper(few)
    before = stepper.scene
    after = move(stepper, "Point", (93, 77), item=int(few["hip_girth"].argmax()))
    start, end = (max(s.steps, key=lambda step: step.kept).angle for s in (before, after))
    assert (len(few), round(start), round(end)) == (20, 29, 13)


def test_five_points_by_hand():
    X = np.array([[3, 3], [1, -3], [0, 0], [-1, 1], [-3, -1]])
    assert_allclose(np.cov(X.T), SYMMETRIC)
    Z = ml.fit_pca(X).scores.to_numpy()
    assert_allclose(np.sqrt(2) * Z.T, [[6, -2, 0, 0, -4], [0, 4, 0, -2, -2]], atol=1e-12)
    assert_allclose(np.cov(Z.T), np.diag([7, 3]), atol=1e-12)


def test_the_scores_covariance_is_diagonal_by_its_largest_entry(people):
    girths = people.filter(like="girth")
    eigen = ml.diagonalize(girths.cov())
    assert np.abs(np.cov((girths.to_numpy() @ eigen.E).T) - eigen.D).max() < 1e-9
    assert np.abs(np.triu(girths.cov(), 1)).max() == pytest.approx(97.6, abs=0.01)
    assert_allclose(eigen.values[:2].cumsum() / eigen.values.sum(), [0.770, 0.899], atol=5e-4)


def test_three_routes_meet_at_one_angle(people):
    steps = ml.widgets.projection_stepper(people[["waist_girth", "hip_girth"]]).scene.steps
    best = max(steps, key=lambda step: step.kept)
    assert best is min(steps, key=lambda step: step.lost)
    assert (round(best.angle, 1), round(best.kept, 1), round(best.lost, 1)) == (26.5, 146.7, 19.2)
    assert [round(step.angle, 1) for step in steps if step.covariance == 0] == [26.5, 116.5]


def test_scikit_learn_forms_the_covariance_matrix_of_a_tall_table_only(people):
    girths = people.filter(like="girth")
    by_default = PCA().fit(girths).components_
    assert np.array_equal(by_default, PCA(svd_solver="covariance_eigh").fit(girths).components_)
    assert not np.array_equal(by_default, PCA(svd_solver="full").fit(girths).components_)
    short = girths.head(119)
    assert np.array_equal(
        PCA().fit(short).components_, PCA(svd_solver="full").fit(short).components_
    )


def test_a_round_cloud_has_no_first_component():
    scene = ml.widgets.projection_stepper([[1, 0], [0, 1], [-1, 0], [0, -1]]).scene
    assert all("equally well" in caption for caption in scene.captions)


@pytest.mark.parametrize(
    ("stepper", "argument", "message"),
    [
        ("eigen_stepper", np.eye(3), "power_stepper"),
        ("power_stepper", np.eye(201), "at most 200"),
        ("power_stepper", np.ones((2, 3)), "square"),
        ("power_stepper", {"a": np.eye(2), "b": np.eye(3)}, "one size"),
        ("projection_stepper", [1.0, 2.0, 4.0], "2 columns"),
    ],
)
def test_what_cannot_be_drawn_is_refused(stepper, argument, message):
    with pytest.raises(ml.InputError, match=message):
        getattr(ml.widgets, stepper)(argument)
