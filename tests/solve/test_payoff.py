from branchlight.solve.payoff import Payoff


def test_z3_works_while_it_gains_or_the_search_does_not():
    payoff = Payoff(30)
    payoff.search_gained(1)
    assert [payoff.favours_z3(now) for now in (1, 2.4, 2.6)] == [False, False, True]
    payoff.z3_gained(3)
    payoff.search_gained(4)
    assert [payoff.favours_z3(now) for now in (4.9, 5.1, 5.6)] == [True, False, True]


def test_a_short_budget_has_less_patience_once_the_search_has_begun():
    payoff = Payoff(2)
    assert not payoff.search_stalls(1)
    payoff.search_gained(1)
    assert [payoff.search_stalls(now) for now in (1.1, 1.3)] == [False, True]
