"""What the DBSCAN chapter, its stepper and the news topics lab claim."""

import numpy as np
import pandas as pd
import pytest

import mlcourse as ml
from mlcourse.widgets.clustering import FEW_WAVES


@pytest.mark.parametrize("shape", ["moons", "rings"])
def test_dbscan_recovers_shapes_that_defeat_kmeans(shape):
    X, truth = ml.datasets.make_shape(shape)
    assert ml.adjusted_rand_index(truth, ml.fit_dbscan(X, 0.4, 5).labels) == pytest.approx(1)
    assert ml.adjusted_rand_index(truth, ml.fit_kmeans(X, 2).labels) < 0.3


def test_penguins_form_two_crowds_and_three_stand_apart():
    penguins = ml.datasets.load_penguins().dropna(subset=["flipper_length_mm"])
    birds = ml.standardize(penguins[["flipper_length_mm", "bill_depth_mm"]])
    table = pd.crosstab(penguins["species"], ml.fit_dbscan(birds, 0.4, 5).labels)
    assert table.to_numpy().tolist() == [[1, 150, 0], [1, 67, 0], [1, 0, 122]]


@pytest.mark.parametrize(
    ("shape", "eps", "min_points", "clusters"),
    [
        ("noisy moons", "0.25", "5", 3),
        ("noisy moons", "0.35", "5", 2),
        ("noisy moons", "0.49", "5", 1),
        ("rings", "0.35", "5", 2),
        ("rings", "0.35", "10", 12),
        ("rings", "0.49", "10", 2),
    ],
)
def test_the_settings_to_try_end_at_the_fit(shape, eps, min_points, clusters):
    X, _ = ml.datasets.make_shape(shape)
    stepper = ml.widgets.dbscan_stepper(X, 0.35, 5)
    stepper.controls["eps"].value, stepper.controls["min_points"].value = eps, min_points
    fit = ml.fit_dbscan(X, float(eps), int(min_points))
    circles, points, *_ = stepper.scene.panels[0].marks
    assert points.color[-1].tolist() == fit.labels.tolist()
    assert (points.style[-1] == "hollow").tolist() == (fit.kind == "border").tolist()
    assert circles.first[-1] == (fit.kind == "core").sum()
    assert f"Result: {clusters} cluster" in stepper.scene.captions[-1]


def test_each_wave_lies_inside_the_circles_outlined_with_it():
    X, _ = ml.datasets.make_shape("noisy moons")
    scene = ml.widgets.dbscan_stepper(X, 0.35, 5).scene
    circles = scene.panels[0].marks[0]
    centres, rims = np.swapaxes(circles.xy, 0, 1)
    np.testing.assert_allclose(np.linalg.norm(rims - centres, axis=1), 0.35)
    for frame, wave in enumerate(scene.steps[2:-1], start=2):
        drawn = np.flatnonzero(circles.size[frame][: circles.first[frame]])
        gaps = np.linalg.norm(X.to_numpy()[wave.rows, None] - centres[drawn], axis=2)
        assert gaps.min(axis=1).max() <= 0.35


@pytest.mark.parametrize("columns", [1, 3])
def test_circles_are_drawn_only_where_distances_are_true(columns):
    X = np.random.default_rng(0).normal(size=(50, columns))
    marks = ml.widgets.dbscan_stepper(X, 1, 3).scene.panels[0].marks
    assert {mark.kind for mark in marks} == {"points"}


def test_a_run_with_no_core_point_ends_as_noise():
    stepper = ml.widgets.dbscan_stepper([[0, 0], [5, 0], [0, 5]], 1, 2)
    assert stepper.scene.captions[-1].endswith("That leaves 3 points as noise.")


def test_too_few_rows_for_min_points_are_named_as_the_cause():
    with pytest.raises(ml.InputError, match="only 3 rows"):
        ml.widgets.dbscan_stepper([[0, 0], [5, 0], [0, 5]], 1, 4)


def test_a_long_run_says_how_many_rows_its_frames_skip():
    X, _ = ml.datasets.make_shape("rings", 21_000)
    scene = ml.widgets.dbscan_stepper(X, 0.05, 5).scene
    skipped = len(X) - sum(len(wave.rows) for wave in scene.steps)
    assert len(scene.captions) == FEW_WAVES + 3
    assert f"reach {skipped:,} more" in scene.captions[-1]


def test_the_news_has_topics_such_as_sport_weddings_crime_and_business():
    counts, words = ml.datasets.load_nyt_topics()
    W = ml.tf_idf(counts)
    labels = ml.fit_kmeans(ml.fit_pca(W, 50).scores, 12, metric="cosine").labels
    means = [W[np.flatnonzero(labels == j)].mean(axis=0) for j in range(12)]
    tops = [set(words[np.argsort(W.mean(axis=0) - mean)[:6]]) for mean in means]
    topics = [{"game", "team"}, {"marry", "bridegroom"}, {"police", "arrest"}, {"stock", "market"}]
    assert [sum(topic <= top for top in tops) for topic in topics] == [1, 1, 1, 1]
