"""Answers the questions of one attempt at a proof. Most of two revisions is alike, and needs no Z3."""

from collections.abc import Sequence

from branchlight.candidate.arithmetic import WIDTHS
from branchlight.solve.equivalence.abstraction import Abstraction
from branchlight.solve.equivalence.unknowns import variable
from branchlight.solve.symbolic.queries import Changes, Failure, SmtSolver
from branchlight.solve.symbolic.smt import Script
from branchlight.solve.symbolic.terms import FALSE, TRUE, Term, Variable, all_of, any_of, choose, ordered

_SMALL = 1000


class Decider:
    def __init__(self, smt: SmtSolver, work: int, abstraction: Abstraction | None) -> None:
        self._smt, self._work, self._abstraction = smt, work, abstraction
        self._shared: dict[Term, Term] = {}
        self._by_shape: dict[object, Term] = {}
        self.facts: list[Term] = []
        """What is known to hold in every run."""
        self.at_limit = False

    def refutes(self, condition: Term) -> bool:
        return self.solve(condition) is Failure.IMPOSSIBLE

    def doubted(self, given: Term, claims: Sequence[Term]) -> set[int]:
        """The indexes of some claims that may not hold. Empty only if all are proved."""
        open_ = [at for at, each in enumerate(self._share(claims)) if not (each.fixed and each.value)]
        flags = {at: variable(f"claim {at}", "boolean") for at in open_}
        named = (flag.eq(claims[at]) for at, flag in flags.items())
        values = self.solve(all_of([given, *named, any_of(~flag for flag in flags.values())]))
        if isinstance(values, Failure):
            return set() if values is Failure.IMPOSSIBLE else set(open_)
        return {at for at, flag in flags.items() if values.get(flag.name) is False} or set(open_)

    def solve(self, condition: Term, small: Sequence[str] = ()) -> Changes | Failure:
        """Where it can, it keeps the variables with those names small."""
        conditions = self._share([condition, *self.facts])
        if conditions[0].fixed and not conditions[0].value:
            return Failure.IMPOSSIBLE
        whole = {name for name in small if name.partition(" ")[0] in WIDTHS}
        if self._abstraction:
            conditions = self._abstraction.of(conditions)
        script = Script(conditions, proof=True)
        query = self._smt.query(script, conditions, self._work)
        values = query.solve()
        self.at_limit |= values is Failure.LIMIT
        ranges = [(each, -_SMALL, _SMALL) for each in script.variables.values() if each.name in whole]
        smaller = query.solve(ranges) if ranges and not isinstance(values, Failure) else values
        return values if isinstance(smaller, Failure) else smaller

    def _share(self, roots: Sequence[Term]) -> list[Term]:
        """The same formulas, in which terms that are built alike are one object."""
        for term in ordered(roots):
            if term not in self._shared:
                rebuilt = _folded(term, [self._shared[each] for each in term.args])
                self._shared[term] = self._by_shape.setdefault(_shape(rebuilt), rebuilt)
        return [self._shared[root] for root in roots]


def _shape(term: Term) -> object:
    if isinstance(term, Variable):
        return term.name
    return term.op, term.sort, repr(term.value) if term.fixed else tuple(map(id, term.args))


def _folded(term: Term, args: list[Term]) -> Term:
    match term.op:
        case "same" if args[0] is args[1]:
            return TRUE
        case "not":
            return ~args[0]
        case "ite":
            return choose(*args)
        case "any":
            return any_of(args)
        case "all":
            contradicts = any(each.op == "not" and each.args[0] in args for each in args)
            return FALSE if contradicts else all_of(args)
    return Term(term.op, term.sort, tuple(args), term.function, term.value) if args else term
