import pytest

from tests.building import built_once
from tests.hands_on.hosting import hosted
from tests.hands_on.sample import lay_out


@pytest.fixture(scope="session")
def small_site(tmp_path_factory):
    folder = built_once(tmp_path_factory, "hands-on", lay_out, {})
    complaints = (folder / "complaints.txt").read_text(encoding="utf-8")
    assert not complaints, complaints
    return folder / "_build/html"


@pytest.fixture
def host(small_site):
    with hosted(small_site) as running:
        yield running
