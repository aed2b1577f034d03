"""nbval moves no control, so every stepper passes through these."""

import io
import json
import pickle
import re
import subprocess
import sys
from dataclasses import fields as declared
from dataclasses import is_dataclass
from itertools import groupby, product
from pathlib import Path
from types import SimpleNamespace

import ipywidgets
import numpy as np
from IPython.core.formatters import DisplayFormatter

import mlcourse as ml
from mlcourse.widgets.session import answer
from mlcourse.widgets.stepper import Choice
from tests.steppers import CASES, each_stepper

NUMBER = re.compile(r"(-?\d[\d,]*(?:\.(\d+))?)(?:×10\^(-?\d+))?(%?)")


def quotes(caption, value):
    """Whether the caption holds the value, to the digits shown there."""
    plain = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", caption)
    plain = plain.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    for digits, decimals, power, percent in NUMBER.findall(plain):
        unit = 10.0 ** int(power or 0) / (100 if percent else 1)
        half = 0.501 * unit * 10.0 ** -len(decimals)
        allowed = min(half, max(0.05 * abs(value), 0.005))  # "1" does not quote 1.4
        if abs(float(digits.replace(",", "")) * unit - value) <= allowed:
            return True
    return False


def fields(step):
    return vars(step) if hasattr(step, "__dict__") else {"value": step}


def stored(stepper):
    html = stepper._repr_mimebundle_()[0]["text/html"]
    return json.loads(re.search("<script[^>]*>(.*?)</script>", html)[1])


def test_quotes_tells_a_rounding_from_another_number():
    assert quotes("The SSE is 1,270.7.", 1270.749) and quotes("kept 62.0%", 0.6201)
    assert quotes("x = −1.8×10¹⁴", -1.834e14)
    assert not quotes("Step 1: the SSE is 1,270.8", 1270.7) and not quotes("Step 1", 1.4)


def test_every_public_stepper_has_a_case():
    public = {name for name in ml.widgets.__all__ if name.endswith("_stepper")}
    cases = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("cases/*.py"))
    assert public == set(re.findall(r"ml\.widgets\.(\w+)", cases))


@each_stepper
def test_frames_are_the_algorithms_steps_and_captions_quote_them(case):
    scene = case.stepper().scene
    assert len(set(scene.captions)) == len(scene.captions) == len(scene.steps) > 1
    frames = zip(scene.steps, scene.captions, strict=True)
    shown = [list(run)[-1] for _, run in groupby(frames, lambda frame: id(frame[0]))]
    for (step, caption), expected in zip(shown, case.steps(), strict=True):
        for name, value in fields(expected).items():
            np.testing.assert_allclose(fields(step)[name], value, rtol=1e-9, atol=1e-12)
        numbers = case.numbers(expected)
        assert len(numbers)
        for value in numbers:
            assert quotes(caption, value), (caption, value)


@each_stepper
def test_every_control_changes_the_scene_in_the_kernel_and_on_the_site(case):
    stepper = case.stepper()
    site = stored(stepper)
    assert len(site["runs"]) == np.prod([len(control["stored"]) for control in site["controls"]])
    controls = [control for control in site["controls"] if len(control["stored"]) > 1]
    assert controls
    key = {
        control["name"]: control["options"].index(control["book"]) for control in site["controls"]
    }
    live, static = {}, {}
    for indices in product(*(control["stored"][:3] for control in controls)):
        for control, index in zip(controls, indices, strict=True):
            stepper.controls[control["name"]].index = key[control["name"]] = index
        run = site["runs"][",".join(map(str, key.values()))]
        if stepper.error:
            assert stepper.error == run
        else:
            assert run["captions"] == list(stepper.scene.captions)
        live[indices], static[indices] = (stepper.shown["run"], stepper.shown["pool"]), run
    for scenes in (live, static):
        moves = [np.not_equal(a, b) for a, b in product(scenes, scenes) if scenes[a] != scenes[b]]
        assert {move.argmax() for move in moves if move.sum() == 1} == set(range(len(controls)))


@each_stepper
def test_a_recipe_gives_the_kernels_scene_and_is_carried_only_for_hands(case):
    stepper = case.stepper()
    recipe = stored(stepper)["recipe"]
    if any(panel.handles or panel.tools for panel in stepper.scene.panels) and recipe:
        reply = json.loads(answer(json.dumps({"recipe": recipe, "state": stepper.shown["state"]})))
        assert reply["run"]["captions"] == list(stepper.scene.captions)
    elif not any(control["free"] for control in stepper.outline["controls"]):
        assert recipe is None


def test_a_notebook_holds_no_table_that_its_picture_does_not_show_whole():
    X = np.random.default_rng(0).normal(size=(2001, 3))
    tables = X[:30, :2], X[:30], X[:, :2]
    recipes = [ml.widgets.dbscan_stepper(table, 0.3, 3).session.recipe() for table in tables]
    assert [recipe is not None for recipe in recipes] == [True, False, False]


BLOCKED = """
import json, pickle, sys
sys.modules.update(dict.fromkeys(["pandas", "scipy", "matplotlib", "ipywidgets", "anywidget"]))
import mlcourse.widgets.scenes.yours
from mlcourse.widgets.session import Session
sessions = [Session(*handed) for handed in pickle.load(sys.stdin.buffer)]
json.dump([session.answer(session.first) for session in sessions], sys.stdout)
"""


class Afresh(pickle.Pickler):
    """Leaves out what a scene's data has since cached."""

    def reducer_override(self, value):
        if is_dataclass(value) and not isinstance(value, type):
            return type(value), tuple(getattr(value, field.name) for field in declared(value))
        return NotImplemented


def test_every_scene_is_built_from_what_its_stepper_hands_over_with_numpy_alone():
    steppers = [case.stepper() for case in CASES.values() if case.plain]
    Afresh(file := io.BytesIO()).dump([(s.session.make_scene, s.session.choices) for s in steppers])
    handed = file.getvalue()
    done = subprocess.run([sys.executable, "-c", BLOCKED], input=handed, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert json.loads(done.stdout) == [json.loads(json.dumps(s.shown)) for s in steppers]


def test_an_error_in_a_rerun_shows_in_the_widget_and_then_clears():
    scene = ml.widgets.eigen_stepper(np.eye(2)).scene
    stepper = ml.widgets.Stepper("", lambda n: 1 / n and scene, n=Choice("n", [1, 0]))
    stepper.controls["n"].value = "0"
    assert "ZeroDivisionError" in stepper.error and stepper.shown["run"] == stepper.error
    stepper.controls["n"].value = "1"
    assert stepper.error == "" and stepper.shown["run"]["captions"] == scene.captions


def test_step_can_be_linked_and_stays_within_the_run():
    stepper, slider = ml.widgets.eigen_stepper(np.eye(2)), ipywidgets.IntSlider()
    ipywidgets.link((slider, "value"), (stepper, "step"))
    slider.value = 1
    assert stepper.step == 1
    stepper.set_state({"step": 0})  # as the player does
    assert slider.value == 0
    other = ml.widgets.eigen_stepper(np.eye(2))
    other.step = 10**6
    assert other.step == len(other.scene.captions) - 1


def test_in_colab_the_output_carries_the_metadata_that_draws_a_widget(monkeypatch):
    colab = SimpleNamespace(enable_custom_widget_manager=lambda: None)
    colab._widgets = SimpleNamespace(_installed_url="manager.js")
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    data, metadata = DisplayFormatter().format(ml.widgets.eigen_stepper([[5, 2], [2, 5]]))
    view = "application/vnd.jupyter.widget-view+json"
    assert metadata[view] == {"colab": {"custom_widget_manager": {"url": "manager.js"}}}
    assert data[view]["model_id"] and "mlcourse-stepper" in data["text/html"]
