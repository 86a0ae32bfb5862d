"""When a render ends, on a clock of the test's own."""

import pytest

from pagewell_plugins.fetch.cdp.readiness import PageState, Readiness


def seconds_until_done(state_at):
    readiness = Readiness(max_wait=10)
    for tick in range(600):
        if readiness.is_done(PageState(**{"parsed": True, **state_at(tick / 10)}), tick / 10):
            return tick / 10
    return None


@pytest.mark.parametrize(
    ("state", "seconds"),
    [
        ({"text": 50, "scripted": False}, 0),
        ({"text": 5000}, 0.4),
        ({"text": 5000, "new_timer": True, "listening": True}, 0.4),
        ({"text": 5000, "new_request": True}, 2.3),
        ({"text": 500, "listening": True, "downloading": True}, 0.4),
        ({"text": 500, "new_timer": True}, 5.3),
        ({"text": 50}, 1.5),
        ({"text": 50, "listening": True}, 11.4),
        ({"text": 500, "placeholder": True}, 11.4),
    ],
)
def test_the_less_a_page_shows_the_longer_it_gets(state, seconds):
    assert seconds_until_done(lambda _: state) == pytest.approx(seconds, abs=0.11)


@pytest.mark.parametrize("state", [{"text": 5000, "parsed": False}, {"new_request": True}])
def test_a_page_that_is_still_downloading_gets_until_the_deadline(state):
    assert seconds_until_done(lambda _: state) is None


def test_text_that_streams_in_is_read_to_its_end():
    assert seconds_until_done(lambda now: {"text": int(1000 * min(now, 4))}) > 4


def test_text_that_never_settles_is_taken_at_max_wait():
    assert seconds_until_done(lambda now: {"text": 2000 + 1000 * (int(now * 10) % 2)}) == 10
