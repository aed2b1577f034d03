"""The laws catch the usual faults of a question with random numbers."""

from itertools import islice

import pytest
from question_bank import Choice, Number, Variant, question, require, trial
from question_bank.model import QuestionError


def faults_of(part, text=lambda n: f"Take {n}."):
    @question("A trial")
    def tried(rng):
        n = int(rng.integers(10, 10**6))
        return Variant(text(n), [part(n)])

    return " ".join(trial.faults([tried.draw(seed) for seed in range(trial.SEEDS)]))


def doubled(n):
    return Number("Double it.", 2 * n, [f"It is {2 * n}."])


def choice(options, right, **settings):
    return Choice("Which?", options[right], dict.fromkeys(options, "No."), ["So."], **settings)


def test_sound_questions_pass():
    assert faults_of(doubled) == faults_of(lambda n: choice(["a", "bb", "ccc"], n % 3)) == ""


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        (lambda n: Number("?", 0.5 + 1 / n, ["0.50"], places=2), "the guess 0.5"),
        (lambda n: Number("?", n / 7, ["It is 3."], places=2), "does not give the answer"),
        (lambda n: Number("?", n / 7, [f"{n / 7:.2f}"], 2, tolerance=1e-4), "own tolerance"),
        (lambda n: Number("?", n, ["Think."] * (n % 2) + [f"{n}"]), "in their marks"),
        (lambda n: Number(f"x + {-n}", n, [f"{n}"]), "badly written"),
        (lambda n: choice([f"It is {n}", "It is not", "Neither"], 0), "the same words"),
        (lambda n: choice([f"{n}", f"{n + 1}", f"{n + 2}"], 1, ordered=True), "the same place"),
        (lambda n: choice([f"{n}00", f"{n}1", f"{n}2"], 0), "the longest option"),
    ],
)
def test_a_fault_is_found(part, fault):
    assert fault in faults_of(part)


def test_too_few_variants_are_found_and_never_repeated():
    @question("Few")
    def few(rng):
        n = int(rng.integers(25))
        return Variant(f"Take {n}.", [doubled(n)])

    assert "Only" in faults_of(doubled, lambda n: f"Take {n % 50}.")
    shown = {variant.fingerprint for variant in few.on_the_site()}
    rest = few.variants(7, avoid=shown)
    assert len(shown | {variant.fingerprint for variant in islice(rest, 5)}) == 25
    with pytest.raises(QuestionError, match="only 25 different"):
        next(rest)


def test_a_variant_whose_slip_would_pass_is_drawn_again():
    @question("Squares")
    def square(rng):
        n = int(rng.integers(1, 4))
        return Variant(f"{n}", [Number("Square it.", n * n, ["…"], slips={"Doubled.": 2 * n})])

    assert {square.draw(seed).text for seed in range(40)} == {"1", "3"}


def test_a_condition_that_is_never_met_is_named():
    with pytest.raises(QuestionError, match="a miracle"):
        question("Never")(lambda rng: require(False, "a miracle")).draw(0)
