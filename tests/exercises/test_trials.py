"""Every exercise accepts its right answers, and names the mistake in each wrong one."""

import json

import pytest

from mlcourse.classroom import exercises
from mlcourse.classroom.exercises import page
from tests.exercises.cases import EXERCISES, TRIALS, is_fitting

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda found: found.name)


@each_exercise
def test_each_answer_gets_its_verdict(exercise):
    for code, says in exercise.answers():
        verdict = json.loads(page.answer(exercise.request(code)))["verdict"]
        assert is_fitting(verdict, says), f"{code}\n\n{verdict}"


@each_exercise
def test_a_picture_is_drawn_of_the_solution_and_of_some_wrong_answer(exercise):
    def is_drawn(code):
        return json.loads(page.answer(exercise.request(code)))["picture"] is not None

    _, picture = exercises.EXERCISES[exercise.name]
    wrong = [code for code, says in exercise.answers() if says]
    assert is_drawn(exercise.solution) == any(map(is_drawn, wrong)) == (picture is not None)


@each_exercise
def test_there_is_another_right_answer_and_more_than_one_wrong(exercise):
    wrong = ["says" in trial for trial in TRIALS[exercise.name]]
    assert wrong.count(False) >= 1 and wrong.count(True) >= 2
