"""Asks Z3 whether any input tells two revisions of one method apart."""

from collections.abc import Iterator, Sequence

from branchlight.solve.equivalence.abstraction import Abstraction, ranked
from branchlight.solve.equivalence.answers import Answer, Counterexample, NoProof, Proof
from branchlight.solve.equivalence.decider import Decider
from branchlight.solve.equivalence.interpreter import Interpreter, Plan
from branchlight.solve.equivalence.loops import Loops
from branchlight.solve.equivalence.unknowns import variable
from branchlight.solve.revisions.changes import ChangedFile
from branchlight.solve.revisions.members import Member, annotations_in
from branchlight.solve.symbolic.arithmetic import FLOATS, SORTS
from branchlight.solve.symbolic.formula.state import sort_of
from branchlight.solve.symbolic.queries import Failure, Oracle
from branchlight.solve.symbolic.terms import any_of
from branchlight.solve.symbolic.tree import Unsupported

_WORK = (400_000, 20_000_000)
_PLANS = ((False, False), (True, False), (True, True))
"""Whether each is thorough, and whether it unrolls. The first shares the most, and the last sees the most."""


def answers(questions: Sequence[tuple[ChangedFile, str]], seed: int) -> Iterator[tuple[str, Answer] | None]:
    """For each method by its key, again as more is found out. After None come only the slow attempts."""
    oracle = Oracle(seed)
    inquiries = [_Inquiry(file, key, oracle) for file, key in questions]
    for plan in _PLANS[:2]:
        yield from _answers(inquiries, [plan], _WORK[0])
    yield None
    yield from _answers(inquiries, _PLANS[2:], _WORK[0])
    unproved = [each for each in inquiries if not isinstance(each.answer, Proof)]
    asked = {each.key for each in inquiries}
    callers = {
        key: each.file for each in unproved for key in each.file.callers_of(each.key) if key not in asked
    }
    later = [_Inquiry(file, key, oracle) for key, file in callers.items()]
    yield from _answers(later, _PLANS[1:], _WORK[0])
    for plan in _PLANS:
        yield from _answers([each for each in (*inquiries, *later) if plan in each.hard], [plan], _WORK[1])


def _answers(
    inquiries: Sequence["_Inquiry"], plans: Sequence[tuple[bool, bool]], work: int
) -> Iterator[tuple[str, Answer]]:
    for each in inquiries:
        for plan in plans:
            each.attempt(plan, work)
            yield each.key, each.answer


class _Inquiry:
    def __init__(self, file: ChangedFile, key: str, oracle: Oracle) -> None:
        self.file, self.key, self._oracle = file, key, oracle
        self._obstacle = _obstacle(file.old_members[key], file.new_members[key])
        self.answer: Answer = NoProof(self._obstacle or "")
        self.hard: set[tuple[bool, bool]] = set()
        """The plans on which Z3 reached its limit."""

    def attempt(self, plan: tuple[bool, bool], work: int) -> None:
        if self._obstacle or isinstance(self.answer, Proof):
            return
        is_thorough, unrolls = plan
        follows = bool if is_thorough else set(self.file.edited()).__contains__
        abstraction = Abstraction()
        for view in (abstraction, None):
            decider = Decider(self._oracle, work, view)
            try:
                answer = self._ask(Plan(follows, is_thorough, unrolls, decider, Loops(decider)), not view)
            except (Unsupported, RecursionError) as error:
                if not is_thorough:
                    reason = error if isinstance(error, Unsupported) else "is nested too deeply"
                    self._obstacle = f"it {reason}"
                    self.answer = NoProof(self._obstacle)
                return
            if decider.at_limit:
                self.hard.add(plan)
            if not isinstance(answer, NoProof) or isinstance(self.answer, NoProof):
                self.answer = answer
            if isinstance(answer, Proof) or abstraction.is_exact:
                return

    def _ask(self, plan: Plan, is_exact: bool) -> Answer:
        old = Interpreter(self.file.old_members[self.key], plan).outcome()
        plan.loops.begin_new()
        new = Interpreter(self.file.new_members[self.key], plan).outcome()
        types = self.file.new_members[self.key].symbol.parameters
        names = {variable(str(at), sort_of(t)).name: at for at, t in enumerate(types) if t in SORTS}
        values = plan.decider.solve(any_of(~a.same(b) for a, b in zip(old, new, strict=True)), list(names))
        if values is Failure.IMPOSSIBLE:
            return Proof(frozenset(plan.followed), frozenset(plan.unfollowed))
        if isinstance(values, Failure):
            return NoProof("Z3 reached its limit")
        found = {at: values[name] for name, at in names.items() if name in values}
        floats = (at for at in found if types[at] in FLOATS and not is_exact)
        return Counterexample(found | {at: ranked(types[at], found[at]) for at in floats})


def _obstacle(old: Member, new: Member) -> str | None:
    """What the formulas do not hold."""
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
