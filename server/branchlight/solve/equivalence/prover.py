"""Asks Z3 whether any input tells two revisions of one method apart."""

from collections.abc import Iterator, Sequence

from branchlight.candidate.arithmetic import FLOATS, SORTS
from branchlight.solve.equivalence.abstraction import Abstraction, ranked
from branchlight.solve.equivalence.answers import Answer, Counterexample, NoProof, Proof
from branchlight.solve.equivalence.decider import Decider
from branchlight.solve.equivalence.interpreter import Attempt, Interpreter, Strategy
from branchlight.solve.equivalence.loops import Loops
from branchlight.solve.equivalence.unknowns import variable
from branchlight.solve.revisions.changes import ChangedFile
from branchlight.solve.revisions.members import Member, annotations_in
from branchlight.solve.symbolic.formula.state import sort_of
from branchlight.solve.symbolic.queries import Failure, SmtSolver
from branchlight.solve.symbolic.terms import any_of
from branchlight.solve.symbolic.tree import Unsupported

_QUICK_WORK, _SLOW_WORK = 400_000, 20_000_000
_STRATEGIES = (
    Strategy(is_thorough=False, unrolls=False),
    Strategy(is_thorough=True, unrolls=False),
    Strategy(is_thorough=True, unrolls=True),
)
"""The first gives the smallest formulas, and the last proves the most."""


def answers(
    methods: Sequence[tuple[ChangedFile, str]], seed: int, slow_work: int = _SLOW_WORK
) -> Iterator[tuple[str, Answer] | None]:
    """For each method by its key, again as more is found out. After None come only the slow attempts."""
    smt = SmtSolver(seed)
    questions = [_Question(file, key, smt) for file, key in methods]
    for strategy in _STRATEGIES[:2]:
        yield from _answers(questions, [strategy], _QUICK_WORK)
    yield None
    yield from _answers(questions, _STRATEGIES[2:], _QUICK_WORK)
    unproved = [each for each in questions if not isinstance(each.answer, Proof)]
    asked = {each.key for each in questions}
    callers = {
        key: each.file for each in unproved for key in each.file.callers_of(each.key) if key not in asked
    }
    later = [_Question(file, key, smt) for key, file in callers.items()]
    yield from _answers(later, _STRATEGIES[1:], _QUICK_WORK)
    for strategy in _STRATEGIES:
        yield from _answers(
            [each for each in (*questions, *later) if strategy in each.hard], [strategy], slow_work
        )


def _answers(
    questions: Sequence["_Question"], strategies: Sequence[Strategy], work: int
) -> Iterator[tuple[str, Answer]]:
    for each in questions:
        for strategy in strategies:
            each.attempt(strategy, work)
            yield each.key, each.answer


class _Question:
    def __init__(self, file: ChangedFile, key: str, smt: SmtSolver) -> None:
        self.file, self.key, self._smt = file, key, smt
        self._obstacle = _obstacle(file.old_members[key], file.new_members[key])
        self.answer: Answer = NoProof(self._obstacle or "")
        self.hard: set[Strategy] = set()
        """The strategies on which Z3 reached its limit."""

    def attempt(self, strategy: Strategy, work: int) -> None:
        if self._obstacle or isinstance(self.answer, Proof):
            return
        abstraction = Abstraction()
        for view in (abstraction, None):
            decider = Decider(self._smt, work, view)
            try:
                answer = self._ask(
                    Attempt(strategy, set(self.file.edited()), decider, Loops(decider)), not view
                )
            except (Unsupported, RecursionError) as error:
                if not strategy.is_thorough:
                    reason = error if isinstance(error, Unsupported) else "is nested too deeply"
                    self._obstacle = f"it {reason}"
                    self.answer = NoProof(self._obstacle)
                return
            if decider.at_limit:
                self.hard.add(strategy)
            if not isinstance(answer, NoProof) or isinstance(self.answer, NoProof):
                self.answer = answer
            if isinstance(answer, Proof) or abstraction.is_exact:
                return

    def _ask(self, attempt: Attempt, is_exact: bool) -> Answer:
        old = Interpreter(self.file.old_members[self.key], attempt).outcome()
        attempt.loops.begin_new()
        new = Interpreter(self.file.new_members[self.key], attempt).outcome()
        types = self.file.new_members[self.key].symbol.parameters
        names = {variable(str(at), sort_of(t)).name: at for at, t in enumerate(types) if t in SORTS}
        values = attempt.decider.solve(any_of(~a.same(b) for a, b in zip(old, new, strict=True)), list(names))
        if values is Failure.IMPOSSIBLE:
            return Proof(frozenset(attempt.followed), frozenset(attempt.unfollowed))
        if isinstance(values, Failure):
            return NoProof("Z3 reached its limit")
        found = {at: values[name] for name, at in names.items() if name in values}
        floats = (at for at in found if types[at] in FLOATS and not is_exact)
        return Counterexample(found | {at: ranked(types[at], found[at]) for at in floats})


def _obstacle(old: Member, new: Member) -> str | None:
    """A difference that the formulas would not show, and that so rules out a proof."""
    if not old.has_body:
        return "it was abstract"
    if old.symbol.modifiers - {"final"} != new.symbol.modifiers - {"final"}:
        return "its modifiers changed"
    if old.annotations != new.annotations:
        return "its annotations changed"
    if old.is_written != new.is_written or ("(" in old.header) != ("(" in new.header):
        return "the compiler supplies a part of one revision"
    if any(each.annotations != annotations_in(each.header) for each in (old, new)):
        return "its body has an annotation"
    names = [[each.symbol.name for each in method.node.all("parameters")] for method in (old, new)]
    return "a framework may read its parameters' names" if new.annotations and names[0] != names[1] else None
