"""Finds an input with which a method takes a given path, or a proof that there is none.

A run is held to the path for as long as it can be, and Z3 is asked for values that need no holding. When
there are none, something off the path is changed: a callee's branch, a pinned index, a choice of constructor.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from branchlight.candidate.nodes import Candidate
from branchlight.jvm.outcome import Thrown
from branchlight.jvm.sandbox.evaluator import Evaluation
from branchlight.solve.results import Unknown
from branchlight.solve.symbolic.entries import Entries
from branchlight.solve.symbolic.goal_status import LIMIT, NO_WAY_IN, NOT_FOUND, UNREAD, obstacles
from branchlight.solve.symbolic.inputs import Outcome, Template, run_with
from branchlight.solve.symbolic.messages import Follow, Followed, Route
from branchlight.solve.symbolic.proof.paths import PathFlow
from branchlight.solve.symbolic.proof.prover import Prover
from branchlight.solve.symbolic.queries import Changes, Failure, SmtSolver
from branchlight.solve.symbolic.simplest import satisfy_long
from branchlight.solve.symbolic.terms import (
    Term,
    Variable,
    all_of,
    evaluator,
    ordered,
    tied_to,
    variable_masks,
)
from branchlight.solve.symbolic.tracer import FIXED_LENGTHS, Tracer

_WORK = 3_000_000
_PROOF_WORK = (300_000, 3_000_000)
_MOST_MOVES = 60
"""These three count the moves since a run last came further than any before."""
_MOVES_BEFORE_PROOF = 2
_MOVES_FOR_CLEAN_END = 4
_COST_OF_LIMIT = 12
_COST_OF_STALENESS = 6
_TRIES_A_DIVISION = 4
_MOST_TEMPLATES = 12
_LENGTHS_TRIED = range(1, 65)
_SHORTEST_TO_MEASURE = 12
_ARITHMETIC = "java.lang.ArithmeticException"


@dataclass(frozen=True)
class _Move:
    kept: list[Term]
    """They hold, and must go on holding."""
    wanted: list[Term]
    ahead: bool = False
    """It tries for several outcomes at once."""


@dataclass(eq=False)
class _Run:
    template: Template
    values: Changes
    outcome: Outcome
    tracer: Tracer
    cost: float
    record: int
    """The furthest that any run had come, once this one had been made."""
    moves: Iterator[_Move] = field(init=False)


class Follower:
    """What all the paths of one method share."""

    def __init__(self, entries: Entries, smt: SmtSolver, prover: Prover, method: str) -> None:
        self.program = entries.program
        self.smt = smt
        self.prover = prover
        self.alone = entries.alone(method)
        found = entries.leading_to({method})
        templates = [(k, template) for entry in found for k, template in enumerate(entry.templates)]
        self.templates = [each for _, each in sorted(templates, key=lambda pair: pair[0])][:_MOST_TEMPLATES]
        self.divisions: dict[tuple[str, ...], Route] = {}
        self.division_tries: Counter[Hashable] = Counter()

    def follow(self, request: Follow) -> Followed:
        return _PathSearch(self, request).run()


class _PathSearch:
    def __init__(self, follower: Follower, request: Follow) -> None:
        self._follower = follower
        self._request = request
        self._runs: list[_Run] = []
        self._best: _Run | None = None
        self._tried: set[Hashable] = set()
        self._fruitless = 0
        self._horizon = len(request.path)
        """How many forced outcomes are worth asking for at once."""
        self._deadline = time.monotonic() + request.seconds
        self._measured = len(request.path) < _SHORTEST_TO_MEASURE
        self._proved_at = -1
        self._found: tuple[Route, _Run | None] | None = None
        self._clean = False
        no_call = NO_WAY_IN if follower.program.readable else UNREAD
        self._reason = 0, NOT_FOUND if follower.templates or request.start else no_call

    @property
    def _record(self) -> int:
        return self._best.tracer.followed if self._best else -1

    def run(self) -> Followed:
        request = self._request
        if request.start:
            self._confirm(request.start, None)
        starts = self._starts()
        while not self._clean and self._fruitless < (_MOVES_FOR_CLEAN_END if self._found else _MOST_MOVES):
            cheapest = min(reversed(self._runs), key=self._priority, default=None)
            if time.monotonic() > self._deadline:
                self._reason = max(self._reason, (4, "time ran out"))
                break
            if cheapest and cheapest.tracer.open_index and not self._measured:
                self._measure(cheapest)
            elif starts and (not cheapest or self._priority(cheapest)[0] >= starts[0][0]):
                self._try(*starts.pop(0))
            elif not cheapest:
                break
            elif move := next(cheapest.moves, None):
                self._make(cheapest, move)
            else:
                self._runs.remove(cheapest)
            if self._fruitless >= _MOVES_BEFORE_PROOF and (proved := self._prove(self._record + 1, 0)):
                return proved
        if self._found:
            route, run = self._found
            return self._answer(Followed((run and self._shortened(run)) or route, len(request.path)))
        self._proved_at = -1
        nearest = self._best.outcome.candidate if self._best else None
        unknown = Followed(Unknown(self._reason[1]), self._reach_of(nearest), nearest)
        return self._prove(len(request.path), 1) or self._answer(unknown)

    def _reach_of(self, candidate: Candidate | None) -> int:
        """How many of the path's outcomes it takes on the JVM."""
        answer = candidate and self._follower.program.host.trace(candidate, self._request.method)
        return self._request.shared_with(answer[1]) if answer else 0

    def _starts(self) -> list[tuple[float, Template, Changes]]:
        """The cost, template and values of each first run."""
        if self._request.start:
            return [(0, Template(self._request.start, open=False), {})]
        return [(1.5 * k, template, {}) for k, template in enumerate(self._follower.templates)]

    def _measure(self, run: _Run) -> None:
        """An index that depends on a length makes each item a choice among all, which is slow to solve.

        Most wrong lengths contradict the path whatever the items are, so mere runs can find the right one.
        """
        self._measured, path = True, self._request.path
        if len(run.tracer.lengths) != 1:
            return
        for length in _LENGTHS_TRIED[: len(path)]:
            values: Changes = {FIXED_LENGTHS: True, run.tracer.lengths[0]: length}
            _, tracer = self._interpret(run.template, values, self._request)
            if len(tracer.path) >= len(path) and not tracer.astray:
                if fixed := self._try(0, run.template, values):
                    fixed.cost, self._horizon = -2, len(path)
                return

    def _priority(self, run: _Run) -> tuple[float, int]:
        return run.cost + _COST_OF_STALENESS * (run.record < self._record), -run.tracer.followed

    def _make(self, run: _Run, move: _Move) -> None:
        found = self._solve(move)
        if found is None:
            return
        before = run.tracer.followed
        if move.ahead:
            self._horizon = max(1, self._horizon // 4)
        else:
            self._fruitless += _COST_OF_LIMIT if found is Failure.LIMIT else 1
            run.cost += 0.3 if isinstance(found, Failure) else 1
        if found is Failure.LIMIT and not move.ahead:
            self._reason = max(self._reason, (4, LIMIT))
        if not isinstance(found, Failure):
            new = self._try(run.cost, run.template, run.values | _with_spare_length(run, move, found))
            if new and new.tracer.followed > before:
                new.cost = min(new.cost, max(0, run.cost - 1))
                self._horizon = min(self._horizon * (8 if move.ahead else 2), len(self._request.path))

    def _solve(self, move: _Move) -> Changes | Failure | None:
        """None if that has been asked before."""
        *masks, wanted = variable_masks([*move.kept, goal := all_of(move.wanted)])
        conditions = [*(move.kept[place] for place in tied_to(wanted, masks)), goal]
        key = tuple(condition.key for condition in conditions)
        if key in self._tried:
            return None
        found = satisfy_long(
            self._follower.smt, conditions, _WORK // (3 if move.ahead else 1), exact=not move.ahead
        )
        if isinstance(found, Failure):
            self._tried.add(key)
        return found

    def _interpret(self, template: Template, values: Changes, request: Follow) -> tuple[Outcome, Tracer]:
        tracer = Tracer(self._follower.program, values, request)
        return run_with(tracer, template), tracer

    def _try(self, cost: float, template: Template, values: Changes) -> _Run | None:
        identity = (template, frozenset((name, str(value)) for name, value in values.items()))
        if identity in self._tried:
            return None
        self._tried.add(identity)
        outcome, tracer = self._interpret(template, values, self._request)
        run = _Run(template, values, outcome, tracer, cost, max(self._record, tracer.followed))
        run.moves = self._moves(run)
        if tracer.followed > self._record or not self._best:
            self._best, self._fruitless, run.cost = run, 0, 0
        self._runs.append(run)
        self._reason = max([self._reason, *obstacles(outcome)])
        unsure = bool(tracer.unmodelled) or (outcome.ending in ("stuck", "endless") and not tracer.astray)
        there = tracer.followed == len(self._request.path) and not (tracer.forced or tracer.astray)
        if outcome.candidate and (there or unsure):
            self._confirm(outcome.candidate, run if there else None)
        if self._request.divisions:
            self._divide(run)
        return run

    def _moves(self, run: _Run) -> Iterator[_Move]:
        """The most direct first."""
        tracer = run.tracer
        constraints, forced = tracer.constraints, tracer.forced
        terms = [constraint.term for constraint in constraints]
        first = forced[0] if forced else len(terms)
        firm = [at for at in range(first) if at in tracer.own or constraints[at].role == "crash"]
        goal = terms[first : first + 1]
        if goal:
            count = min(self._horizon, len(forced))
            while count > 1:
                end = forced[count] if count < len(forced) else len(terms)
                yield _Move(terms[:first], terms[first:end], ahead=True)
                count //= 4
            yield _Move(terms[:first], goal)
            yield _Move([each.term for each in constraints[:first] if each.role != "pin"], goal)
            yield _Move([terms[at] for at in firm], goal)
        masks = variable_masks(terms[: first + 1])
        near = set(tied_to(masks[-1], masks)) if goal else set(range(first))
        throwing = not goal and tracer.expects_exception

        def promise(at: int) -> tuple[bool, bool, int]:
            return constraints[at].role == "crash" and not throwing, at not in near, -at

        for at in sorted((at for at in range(first) if at not in tracer.own), key=promise):
            later = [terms[other] for other in firm if other > at]
            if (later or goal) and constraints[at].role != "crash":
                yield _Move([*terms[:at], *later], [~terms[at], *goal])
            yield _Move(terms[:at], [~terms[at]])

    def _route(self, candidate: Candidate, tracer: Tracer | None) -> tuple[Route, Evaluation] | None:
        """The JVM gives all the method's branches. Which were the first call's own, the tracer must say."""
        alone, member = self._follower.alone, candidate.act.member
        if not (answer := self._follower.program.host.trace(candidate, self._request.method)):
            return None
        seen, trace = answer
        if seen.effect:
            self._reason = max(self._reason, (5, f"on the way the code {seen.effect.detail}"))
        if not seen.completed:
            return None
        divides = _divides_by_zero(seen.thrown)
        if tracer and trace == tuple(tracer.trace):
            return Route(candidate, tuple(tracer.path), trace, divides), seen
        if alone and (alone.owner, alone.name, alone.descriptor) == (
            member.owner,
            member.name,
            member.descriptor,
        ):
            return Route(candidate, trace, trace, divides), seen
        return None

    def _fits(self, route: Route) -> bool:
        path = self._request.path
        return (route.path[: len(path)] if self._request.open_end else route.path) == path

    def _confirm(self, candidate: Candidate, run: _Run | None) -> None:
        answer = self._route(candidate, run.tracer if run else None)
        if not answer or not self._fits(answer[0]):
            return
        route, seen = answer
        self._clean = not seen.thrown or seen.thrown.deliberate
        if not self._found:
            self._fruitless = 0
        if self._clean or not self._found:
            self._found = route, run

    def _shortened(self, run: _Run) -> Route | None:
        """The same route with each input only as long as the path needs."""
        terms = [constraint.term for constraint in run.tracer.constraints]
        evaluate, changes = evaluator(terms), Changes()
        for name in [
            name for name in run.values if name.endswith(".length") and FIXED_LENGTHS not in run.values
        ]:
            fitting = (n for n in range(run.values[name]) if all(evaluate({**changes, name: n})))
            changes[name] = next(fitting, run.values[name])
        if run.values | changes == run.values:
            return None
        outcome, tracer = self._interpret(run.template, run.values | changes, self._request)
        if not outcome.candidate or tracer.forced or outcome.ending != run.outcome.ending:
            return None
        answer = self._route(outcome.candidate, tracer)
        return answer[0] if answer and self._fits(answer[0]) else None

    def _divide(self, run: _Run) -> None:
        """Tries to make each divisor on the way zero."""
        follower, tracer = self._follower, run.tracer
        constraints = tracer.constraints[: tracer.forced[0] if tracer.forced else None]
        if not tracer.forced and run.outcome.thrown and run.outcome.thrown.exception.class_ == _ARITHMETIC:
            self._note_division(run.outcome, tracer)
        for at, taken in tracer.divisors.items():
            path = tuple(tracer.path[:taken])
            if at >= len(constraints) or path in follower.divisions:
                continue
            move = _Move([constraint.term for constraint in constraints[:at]], [~constraints[at].term])
            way = hash(tuple(term.key for term in (*move.kept, *move.wanted)))
            if follower.division_tries[way] or follower.division_tries[path, at] >= _TRIES_A_DIVISION:
                continue
            follower.division_tries.update([way, (path, at)])
            if (found := self._solve(move)) and not isinstance(found, Failure):
                self._note_division(*self._interpret(run.template, run.values | found, self._request))

    def _note_division(self, outcome: Outcome, tracer: Tracer) -> None:
        divisions = self._follower.divisions
        if not outcome.candidate or tracer.forced or tracer.followed < 0 or tuple(tracer.path) in divisions:
            return
        if answer := self._route(outcome.candidate, tracer):
            route = answer[0]
            if route.divides and route.path == self._request.path[: len(route.path)]:
                divisions.setdefault(route.path, route)

    @cached_property
    def _flow(self) -> PathFlow | None:
        return self._follower.prover.along(self._request.path, self._request.measured)

    def _prove(self, count: int, level: int) -> Followed | None:
        """That no run takes the path's first outcomes."""
        if self._found or not 0 < count <= len(self._request.path) or count == self._proved_at:
            return None
        self._proved_at = count
        proved = self._flow and self._follower.prover.prove_start(self._flow, count, _PROOF_WORK[level])
        return self._answer(Followed(proved[1], proved[0])) if proved else None

    def _answer(self, answer: Followed) -> Followed:
        return replace(answer, divisions=tuple(self._follower.divisions.values()))


def _divides_by_zero(thrown: Thrown | None) -> bool:
    if not thrown or thrown.type != _ARITHMETIC or thrown.deliberate:
        return False
    return "zero" in (thrown.message or "")


def _with_spare_length(run: _Run, move: _Move, found: Changes) -> Changes:
    """Doubles a length that had to grow, or a loop over 100 items would cost 100 runs."""
    if not run.tracer.astray:
        return found
    conditions = [*move.kept, *move.wanted]
    evaluate = evaluator(conditions)
    for term in ordered(move.wanted):
        if isinstance(term, Variable) and term.name.endswith(".length") and term.bounds:
            needed = int(found.get(term.name, term.value) or 0)
            longer = found | {term.name: min(2 * needed, term.bounds[1])}
            if needed > max(term.value, 2) and all(evaluate(longer)):
                found = longer
    return found
