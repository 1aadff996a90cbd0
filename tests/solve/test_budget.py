"""How a budget is shared out, by a clock that the test moves."""

import pytest

from branchlight.solve.budget import Budget, Clock


@pytest.fixture
def now(monkeypatch):
    seconds = [0.0]
    monkeypatch.setattr(Clock, "spent", property(lambda _: seconds[0]))
    return seconds


def warm_clock(now, seconds, at=1, **more):
    clock = Clock(Budget(seconds, **more))
    now[0] = at
    clock.note_warm()
    clock.note_runs(1000, 0.5)
    return clock


def searches_until(clock, now, witnesses):
    while clock.may_search(witnesses):
        now[0] += 0.1
    return round(now[0])


def test_the_search_leaves_what_its_unfinished_witnesses_need(now):
    assert searches_until(warm_clock(now, 20), now, 0) == 20
    assert searches_until(warm_clock(now, 20), now, 50) == 16


def test_the_search_leaves_time_for_writing_only_if_tests_are_wanted(now):
    ends = []
    for writes in (False, True):
        clock = warm_clock(now, 20, writes=writes)
        clock.expect(50, True, 0)
        ends.append(searches_until(clock, now, 0))
    assert ends == [20, 16]


def test_a_slow_start_leaves_time_to_search(now):
    clock = warm_clock(now, 8, at=10)
    assert searches_until(clock, now, 1000) == 12


def test_what_was_found_is_shrunk_and_confirmed_though_time_is_up(now):
    clock = warm_clock(now, 20)
    now[0] = 21
    assert clock.confirmable() == 0
    assert clock.confirmable(overrun=True) >= 30
    assert not clock.for_shrinking(3000).passed


def test_witnesses_are_finished_early_at_a_stall_or_once_near_the_middle(now):
    clock = warm_clock(now, 20)
    assert [clock.wants_checkpoint(10, stalled) for stalled in (False, True)] == [False, True]
    now[0] = 10
    assert clock.wants_checkpoint(10, False)
    clock.note_confirming(0.1, 10)
    assert not clock.wants_checkpoint(10, False)
    now[0] = 19
    assert not clock.wants_checkpoint(10, True)
