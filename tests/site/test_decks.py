"""Every deck of the book, on a projector. It is served, so that steppers show every control."""

import pytest

from scripts.contents import decks
from scripts.decks import minutes, open_deck, slide_faults
from tests.browser import visit
from tests.hands_on.hosting import hosted


@pytest.mark.parametrize("name", decks())
def test_every_slide_fits_and_can_be_read_from_the_back(browser, site, name):
    with hosted(site) as host, visit(browser, f"{host.address}slides/index.html") as (page, faults):
        open_deck(page, f"{host.address}slides/{name}.html")
        faults += [fault for slide in slide_faults(page) for fault in slide]
        assert 0 < minutes(page) <= 60, "a lecture fits in an hour"
    assert not faults, "\n".join(faults)
