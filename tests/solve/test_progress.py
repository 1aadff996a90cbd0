from branchlight.solve.budget import Budget
from branchlight.solve.progress import Progress


def test_z3_works_while_it_gains_or_the_search_does_not():
    progress = Progress(Budget(30))
    progress.search_gained(1)
    progress.search_gained(3)
    assert [progress.favours_z3(now) for now in (3, 4.4, 4.6)] == [False, False, True]
    progress.z3_gained(5)
    progress.search_gained(6)
    assert [progress.favours_z3(now) for now in (6.9, 7.1, 7.6)] == [True, False, True]


def test_a_search_that_gained_only_at_first_stalls_soon_unless_it_was_paused():
    progress = Progress(Budget(30))
    assert not progress.search_stalls(1)
    progress.search_gained(1)
    assert [progress.search_stalls(now) for now in (1.2, 1.3)] == [False, True]
    progress.search_paused(2)
    assert [progress.search_stalls(now) for now in (3.2, 3.3)] == [False, True]
