"""Every exercise accepts its right answers, and names the mistake in each wrong one."""

import json
from functools import cache

import pytest
from in_page import exercises as page

from mlcourse.classroom import exercises
from tests.exercises.cases import EXERCISES, TRIALS, is_fitting

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda found: found.name)


@cache
def reply(name, code):
    exercise = next(found for found in EXERCISES if found.name == name)
    return json.loads(page.answer(exercise.request(code)))


@each_exercise
def test_each_answer_gets_its_verdict(exercise):
    for code, says in exercise.answers():
        verdict = reply(exercise.name, code)["verdict"]
        assert is_fitting(verdict, says), f"{code}\n\n{verdict}"


@each_exercise
def test_a_picture_is_drawn_of_the_solution_and_of_some_wrong_answer(exercise):
    def is_drawn(code):
        return reply(exercise.name, code)["picture"] is not None

    _, picture = exercises.EXERCISES[exercise.name]
    wrong = [code for code, says in exercise.answers() if says]
    assert is_drawn(exercise.solution) == any(map(is_drawn, wrong)) == (picture is not None)


@each_exercise
def test_there_is_another_right_answer_and_more_than_one_wrong(exercise):
    wrong = ["says" in trial for trial in TRIALS[exercise.name]]
    assert wrong.count(False) >= 1 and wrong.count(True) >= 2


@each_exercise
def test_no_wrong_answer_is_drawn_as_the_solution_is(exercise):
    right = reply(exercise.name, exercise.solution)["picture"]
    for code, says in exercise.answers():
        picture = reply(exercise.name, code)["picture"]
        if says is None:
            assert (picture is None) == (right is None), code
        elif picture:
            assert picture != right and "same as the book's" not in json.dumps(picture), code


def test_a_mistake_that_the_picture_would_miss_is_told_by_its_input():
    code = "def is_core(X, e, m): return (np.linalg.norm(X[:, None] - X, axis=2) < e).sum(1) >= m"
    told = reply("core_points", code)
    assert told["picture"] is None
    assert told["verdict"].endswith("X = [[0.0], [2.0], [4.0], [6.0], [7.0], [7.5]], e = 2, m = 3.")
