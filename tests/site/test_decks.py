"""Every deck of the book, opened from the disk on a projector."""

import pytest

from scripts.contents import decks
from scripts.decks import minutes, open_deck, slide_faults
from tests.browser import visit


@pytest.mark.parametrize("name", decks())
def test_every_slide_fits_and_can_be_read_from_the_back(browser, site, name):
    with visit(browser, (site / "slides/index.html").as_uri()) as (page, faults):
        open_deck(page, (site / f"slides/{name}.html").as_uri())
        faults += [fault for slide in slide_faults(page) for fault in slide]
        assert 0 < minutes(page) <= 60, "a lecture fits in an hour"
    assert not faults, "\n".join(faults)
