"""What a lecturer may get wrong, and what may go wrong around the commands."""

import errno
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from question_bank.catalogue import questions_in

from mlgrader.errors import ClassroomError
from mlgrader.examining.choosing import named
from mlgrader.examining.drawing import LEDGER, Sitting
from mlgrader.examining.quiz import write_quiz

OWN = """from question_bank import Figure, Number, Variant, question
@question("Halve it", minutes=2)
def halve(rng):
    n = int(rng.integers(1000))
    return Variant(f"Take {n}.", [Number("Halve it.", n / 2, [f"{n / 2}"], places=1)])
"""


def write_own(course, text, name="own.py"):
    (course / "assignments/questions" / name).write_text(text, encoding="utf-8")
    questions_in.cache_clear()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("(rng):", "(rng)", r"own\.py, line 3: SyntaxError"),
        ("int(rng", "integer(rng", r"own\.py, line 4: NameError"),
        ("from question_bank", "from questionbank", r"own\.py, line 1: ModuleNotFoundError"),
        ("n / 2, [", "float('nan'), [", r"own\.py, line 5: the key nan is not finite"),
        ("=1)])", '=1)], Figure("", lambda ax: ax.plott()))', r"line 5: AttributeError"),
        ("return ", "", "own/halve: AttributeError"),
        ('[f"{n / 2}"]', 'f"{n / 2}"', "steps must be a list"),
        ("places=1", "places=0, tolerance=0.01", "outside its .*tolerance"),
        ('("Halve it", minutes=2)', "", "line 3: halve would be left out"),
        ("=1)])\n", "=1)])\n" + OWN, "line 8: halve would be left out"),
        ("@question", "question", "has no function under @question"),
    ],
)
def test_a_slip_in_a_private_question_is_named(run, course, right, wrong, message):
    write_own(course, OWN.replace(right, wrong))
    for words, out in [("try own", None), ("quiz own --format moodle", "q.xml")]:
        with pytest.raises(SystemExit, match=message):
            run(words, out)
    assert not (course / "q.xml").exists() and not (course / LEDGER).exists()


def test_a_chapter_is_found_however_it_or_its_file_is_spelt(course):
    write_own(course, OWN, "Kmeans-Practice.py")
    write_own(course, OWN.replace("halve", "second"), "kmeans_practice.py")
    expected = named(["kmeans-practice"], course)
    assert [question.make.__name__ for question in expected[-2:]] == ["halve", "second"]
    spellings = ["KMEANS_practice", "book/clustering/kmeans-practice.ipynb", "kmeans-practice/"]
    assert all(named([name, name], course) == expected for name in spellings)


def test_no_part_is_one_that_the_site_or_an_earlier_sitting_showed(course):
    (question,) = named(["retail/category"], course)
    groups = [question.on_the_site()]
    for seed in (1, 2):
        sitting = Sitting(["quiz"], seed, course)
        sitting.record(drawn := sitting.draw([question], 20))
        groups.append(drawn[0][1])
    asked = [{(v.text, part.prompt) for v in variants for part in v.parts} for variants in groups]
    assert len(set().union(*asked)) == sum(map(len, asked))


def test_a_seed_makes_the_same_again_or_says_why_not(run, course):
    write_own(course, OWN.replace("1000", "50"))
    first, second = (f"quiz own --format moodle --seed {seed}" for seed in (1, 2))
    run(first, "first.xml")
    run(second, "a/q.xml")
    with pytest.raises(SystemExit, match="only 10 variants that no student has met"):
        run("quiz own --format moodle", "third.xml")

    ledger = json.loads((course / LEDGER).read_bytes())
    del ledger[next(iter(ledger))]
    (course / LEDGER).write_text(json.dumps(ledger), encoding="utf-8")
    write_own(course, OWN.replace("halve", "added"), "Own.py")
    run(second, "b/q.xml")
    assert (course / "b/q.xml").read_bytes() == (course / "a/q.xml").read_bytes()

    write_own(course, OWN.replace("1000", "50").replace("Take", "Start with"))
    with pytest.raises(SystemExit, match="own/halve has changed"):
        run(second, "c/q.xml")
    assert json.loads((course / LEDGER).read_bytes()) == ledger


def test_runs_at_once_share_no_variant_and_no_file(course):
    write_own(course, OWN.replace("1000", "60"))

    def quiz(name):
        try:
            return list(
                write_quiz(["own"], "moodle", course / name, course, variants=20, seed=None)
            )
        except ClassroomError as error:
            return str(error)

    with ThreadPoolExecutor(4) as pool:
        said = list(pool.map(quiz, ["a.xml", "a.xml", "b.xml", "c.xml"]))
    assert sum("already exists" in words for words in said) == 1
    ledger = json.loads((course / LEDGER).read_bytes())
    assert len({name for entry in ledger.values() for name in entry["own/halve"]}) == 60


@pytest.mark.parametrize("last", ["q.xml", "seed.txt", "drawn.json"])
def test_a_full_disk_leaves_nothing_behind(run, course, monkeypatch, last):
    write_bytes = Path.write_bytes

    def filling_up(path, content):
        write_bytes(path, content)
        if path.name.endswith(f"{last}.part"):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", filling_up)
    with pytest.raises(SystemExit, match="No space left"):
        run("quiz newton/one_step --format moodle", "exams/q.xml")
    assert not [*(course / "exams").iterdir(), *(course / "assignments").glob("*drawn*")]
